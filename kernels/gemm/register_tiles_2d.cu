// 2D register tiles: each thread sums an 8 by 8 square of c. It reads 8
// values of a and 8 of b into registers and multiplies every pair: 16 values
// read for 64 multiply-adds.
#define TILE_M 128
#define TILE_N 128
#define TILE_K 16
#define THREADS_X 16
#define THREADS_Y 16
#define THREADS (THREADS_X * THREADS_Y)
#define ROWS 8  // Of c, for each thread.
#define COLS 8

// Past a matrix's edge, loads give zero and stores do nothing.
__device__ float load(const float* p, int rows, int cols, int y, int x) {
  return y < rows && x < cols ? p[size_t(y) * cols + x] : 0;
}

__device__ void store(float* p, int rows, int cols, int y, int x, float v) {
  if (y < rows && x < cols) p[size_t(y) * cols + x] = v;
}

extern "C" __global__ void __launch_bounds__(THREADS, 2)
    gemm(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float as[TILE_M][TILE_K];
  __shared__ float bs[TILE_K][TILE_N];
  int top = blockIdx.y * TILE_M, left = blockIdx.x * TILE_N;
  int thread = threadIdx.y * THREADS_X + threadIdx.x;
  int row = threadIdx.y * ROWS, col = threadIdx.x * COLS;

  float sum[ROWS][COLS] = {};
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
      float av[ROWS], bv[COLS];
#pragma unroll
      for (int y = 0; y < ROWS; ++y) av[y] = as[row + y][i];
#pragma unroll
      for (int x = 0; x < COLS; ++x) bv[x] = bs[i][col + x];
#pragma unroll
      for (int y = 0; y < ROWS; ++y)
#pragma unroll
        for (int x = 0; x < COLS; ++x) sum[y][x] += av[y] * bv[x];
    }
    __syncthreads();
  }

#pragma unroll
  for (int y = 0; y < ROWS; ++y)
#pragma unroll
    for (int x = 0; x < COLS; ++x)
      store(c, m, n, top + row + y, left + col + x, sum[y][x]);
}
