// Each block sums its part. Slow: the
// threads that add are spread over all
// warps, so each warp diverges.
__global__ void reduce_divergent(
    const float* in, float* sums, int n) {
  // Blocks are a power of two, up to 256.
  __shared__ float part[256];
  int t = threadIdx.x, size = blockDim.x;
  int i = blockIdx.x * size + t;
  part[t] = i < n ? in[i] : 0.0f;
  __syncthreads();
  for (int s = 1; s < size; s *= 2) {
    if (t % (2 * s) == 0)
      part[t] += part[t + s];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = part[0];
}
