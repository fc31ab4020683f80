// Shared tiles: the block copies a tile of a and one of b to shared memory,
// and uses each element 32 times there. One barrier waits until the tiles are
// whole; the other keeps them until every thread has finished with them.
#define TILE_M 32
#define TILE_N 32
#define TILE_K 32
#define THREADS_X 32
#define THREADS_Y 32

// Past a matrix's edge, loads give zero and stores do nothing.
__device__ float load(const float* p, int rows, int cols, int y, int x) {
  return y < rows && x < cols ? p[size_t(y) * cols + x] : 0;
}

__device__ void store(float* p, int rows, int cols, int y, int x, float v) {
  if (y < rows && x < cols) p[size_t(y) * cols + x] = v;
}

extern "C" __global__ void __launch_bounds__(THREADS_X* THREADS_Y)
    gemm(const float* a, const float* b, float* c, int m, int n, int k) {
  __shared__ float as[TILE_M][TILE_K];
  __shared__ float bs[TILE_K][TILE_N];
  int top = blockIdx.y * TILE_M, left = blockIdx.x * TILE_N;
  int row = threadIdx.y, col = threadIdx.x;

  float sum = 0;
  for (int k0 = 0; k0 < k; k0 += TILE_K) {
    as[row][col] = load(a, m, k, top + row, k0 + col);
    bs[row][col] = load(b, k, n, k0 + row, left + col);
    __syncthreads();

#pragma unroll
    for (int i = 0; i < TILE_K; ++i) {
      sum += as[row][i] * bs[i][col];
    }
    __syncthreads();
  }

  store(c, m, n, top + row, left + col, sum);
}
