// 1D register tiles: each thread sums 8 rows of one column in registers. A
// value of b, read once from shared memory, serves all 8: that is 9 values
// read for 8 multiply-adds, in place of 16.
#define TILE_M 64
#define TILE_N 64
#define TILE_K 16
#define THREADS_X 64
#define THREADS_Y 8
#define THREADS (THREADS_X * THREADS_Y)
#define ROWS 8  // Of c, for each thread.

// Past a matrix's edge, loads give zero and stores do nothing.
__device__ float load(const float* p, int rows, int cols, int y, int x) {
  return y < rows && x < cols ? p[size_t(y) * cols + x] : 0;
}

__device__ void store(float* p, int rows, int cols, int y, int x, float v) {
  if (y < rows && x < cols) p[size_t(y) * cols + x] = v;
}

extern "C" __global__ void __launch_bounds__(THREADS)
    gemm(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float as[TILE_M][TILE_K];
  __shared__ float bs[TILE_K][TILE_N];
  int top = blockIdx.y * TILE_M, left = blockIdx.x * TILE_N;
  int thread = threadIdx.y * THREADS_X + threadIdx.x;
  int row = threadIdx.y * ROWS, col = threadIdx.x;

  float sum[ROWS] = {};
  for (int k0 = 0; k0 < k; k0 += TILE_K) {
#pragma unroll
    for (int j = 0; j < TILE_M * TILE_K / THREADS; ++j) {
      int at = j * THREADS + thread, y = at / TILE_K, x = at % TILE_K;
      as[y][x] = load(a, m, k, top + y, k0 + x);
    }
#pragma unroll
    for (int j = 0; j < TILE_K * TILE_N / THREADS; ++j) {
      int at = j * THREADS + thread, y = at / TILE_N, x = at % TILE_N;
      bs[y][x] = load(b, k, n, k0 + y, left + x);
    }
    __syncthreads();

#pragma unroll
    for (int i = 0; i < TILE_K; ++i) {
      float bv = bs[i][col];
#pragma unroll
      for (int y = 0; y < ROWS; ++y) sum[y] += as[row + y][i] * bv;
    }
    __syncthreads();
  }

#pragma unroll
  for (int y = 0; y < ROWS; ++y)
    store(c, m, n, top + row + y, left + col, sum[y]);
}
