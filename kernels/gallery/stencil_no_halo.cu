// Faulty: nobody loads the halo, so the
// threads at a block's edges read whatever
// shared memory held.
#define R 2
__global__ void stencil_no_halo(
    const float* in, float* out, int n) {
  // Blocks have up to 64 threads.
  __shared__ float tile[64 + 2 * R];
  int t = threadIdx.x, size = blockDim.x;
  int i = blockIdx.x * size + t;
  tile[t + R] = i < n ? in[i] : 0;
  __syncthreads();
  float sum = 0;
  for (int k = 0; k <= 2 * R; ++k)
    sum += tile[t + k];
  if (i < n) out[i] = sum;
}
