// The threads that add are now neighbours.
// Still slow: their elements are 2s apart,
// and so share banks.
__global__ void reduce_strided(
    const float* in, float* sums, int n) {
  // Blocks are a power of two, up to 256.
  __shared__ float part[256];
  int t = threadIdx.x, size = blockDim.x;
  int i = blockIdx.x * size + t;
  part[t] = i < n ? in[i] : 0.0f;
  __syncthreads();
  for (int s = 1; s < size; s *= 2) {
    int k = 2 * s * t;
    if (k < size) part[k] += part[k + s];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = part[0];
}
