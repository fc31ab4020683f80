// Faulty: a fast warp loads the next tiles
// while a slow one still reads these.
#define T 16  // Blocks are T by T.
__global__ void matmul_one_barrier(
    const float* a, const float* b,
    float* c, int n) {
  __shared__ float as[T][T], bs[T][T];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * T + tx;
  int y = blockIdx.y * T + ty;
  float sum = 0;
  for (int k0 = 0; k0 < n; k0 += T) {
    int ax = k0 + tx, by = k0 + ty;
    as[ty][tx] =
        y < n && ax < n ? a[y * n + ax] : 0;
    bs[ty][tx] =
        by < n && x < n ? b[by * n + x] : 0;
    __syncthreads();
    for (int k = 0; k < T; ++k)
      sum += as[ty][k] * bs[k][tx];
  }
  if (x < n && y < n) c[y * n + x] = sum;
}
