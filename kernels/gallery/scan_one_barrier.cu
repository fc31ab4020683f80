// Faulty: a thread reads its neighbour's
// sum in the same step in which that
// neighbour changes it.
__global__ void scan_one_barrier(
    const int* in, int* out, int n) {
  // Blocks have up to 128 threads.
  __shared__ int sum[128];
  int t = threadIdx.x, size = blockDim.x;
  int i = blockIdx.x * size + t;
  sum[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int s = 1; s < size; s *= 2) {
    if (t >= s) sum[t] += sum[t - s];
    __syncthreads();
  }
  if (i < n) out[i] = sum[t];
}
