// Each output sums five inputs. A block
// loads its own, and a halo of R more on
// each side.
#define R 2
__global__ void stencil(const float* in,
                        float* out, int n) {
  // Blocks have up to 64 threads.
  __shared__ float tile[64 + 2 * R];
  int t = threadIdx.x, size = blockDim.x;
  int i = blockIdx.x * size + t;
  tile[t + R] = i < n ? in[i] : 0;
  if (t < R) {
    int lo = i - R, hi = i + size;
    tile[t] =
        lo >= 0 && lo < n ? in[lo] : 0;
    tile[t + R + size] =
        hi < n ? in[hi] : 0;
  }
  __syncthreads();
  float sum = 0;
  for (int k = 0; k <= 2 * R; ++k)
    sum += tile[t + k];
  if (i < n) out[i] = sum;
}
