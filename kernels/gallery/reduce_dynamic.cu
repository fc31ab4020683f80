// The launch sizes the shared array: its
// third value must give one float for each
// thread of a block.
__global__ void reduce_dynamic(
    const float* in, float* sums, int n) {
  extern __shared__ float part[];
  int t = threadIdx.x, size = blockDim.x;
  int i = blockIdx.x * size + t;
  part[t] = i < n ? in[i] : 0.0f;
  __syncthreads();
  for (int s = size / 2; s > 0; s /= 2) {
    if (t < s) part[t] += part[t + s];
    __syncthreads();
  }
  if (t == 0) sums[blockIdx.x] = part[0];
}
