// Faulty: only the threads that add reach
// the barrier in the loop. All threads of a
// block must reach the same one.
__global__ void reduce_barrier_in_branch(
    const float* in, float* sums, int n) {
  // Blocks are a power of two, up to 256.
  __shared__ float part[256];
  int t = threadIdx.x, size = blockDim.x;
  int i = blockIdx.x * size + t;
  part[t] = i < n ? in[i] : 0.0f;
  __syncthreads();
  for (int s = size / 2; s > 0; s /= 2) {
    if (t < s) {
      part[t] += part[t + s];
      __syncthreads();
    }
  }
  __syncthreads();
  if (t == 0) sums[blockIdx.x] = part[0];
}
