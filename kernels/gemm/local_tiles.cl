// Local tiles: a work-group copies a tile of a and one of b into local memory,
// where each element is then used many times. Zeros pad the edges.
#define TILE_M 16
#define TILE_N 16
#define TILE_K 16
#define THREADS_X 16
#define THREADS_Y 16
#define THREADS (THREADS_X * THREADS_Y)

__kernel void gemm(__global const float* a, __global const float* b,
                   __global float* c, int m, int n, int k) {
  __local float tile_a[TILE_M][TILE_K];
  __local float tile_b[TILE_K][TILE_N];
  int x = get_local_id(0), y = get_local_id(1), item = y * THREADS_X + x;
  int top = get_group_id(1) * TILE_M, left = get_group_id(0) * TILE_N;

  float sum = 0;
  for (int start = 0; start < k; start += TILE_K) {
    for (int i = item; i < TILE_M * TILE_K; i += THREADS) {
      int row = top + i / TILE_K, col = start + i % TILE_K;
      tile_a[i / TILE_K][i % TILE_K] =
          row < m && col < k ? a[row * k + col] : 0;
    }
    for (int i = item; i < TILE_K * TILE_N; i += THREADS) {
      int row = start + i / TILE_N, col = left + i % TILE_N;
      tile_b[i / TILE_N][i % TILE_N] =
          row < k && col < n ? b[row * n + col] : 0;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = 0; i < TILE_K; ++i) sum += tile_a[y][i] * tile_b[i][x];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (top + y < m && left + x < n) c[(top + y) * n + left + x] = sum;
}
