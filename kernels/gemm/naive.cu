// Naive: one thread for each element of c = a b, where a is m by k, b is
// k by n, and all are row-major. The lanes of a warp take 32 different rows,
// so each read of a touches 32 separate pieces of memory.
#define TILE_M 32
#define TILE_N 32
#define THREADS_X 32
#define THREADS_Y 32

extern "C" __global__ void __launch_bounds__(THREADS_X* THREADS_Y)
    gemm(const float* a, const float* b, float* c, int m, int n, int k) {
  int row = blockIdx.y * TILE_M + threadIdx.x;
  int col = blockIdx.x * TILE_N + threadIdx.y;
  if (row >= m || col >= n) return;

  float sum = 0;
  for (int i = 0; i < k; ++i)
    sum += a[size_t(row) * k + i] * b[size_t(i) * n + col];
  c[size_t(row) * n + col] = sum;
}
