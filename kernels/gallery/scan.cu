// Running sums within each block. In each
// step all threads read, then wait, and
// only then write.
__global__ void scan(const int* in,
                     int* out, int n) {
  // Blocks have up to 128 threads.
  __shared__ int sum[128];
  int t = threadIdx.x, size = blockDim.x;
  int i = blockIdx.x * size + t;
  sum[t] = i < n ? in[i] : 0;
  __syncthreads();
  for (int s = 1; s < size; s *= 2) {
    int left = t >= s ? sum[t - s] : 0;
    __syncthreads();
    sum[t] += left;
    __syncthreads();
  }
  if (i < n) out[i] = sum[t];
}
