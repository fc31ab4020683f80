// Tuned for a GPU: 8 by 8 sums for each work-item, and every access four floats
// wide. The tile of a is kept transposed, so that its columns are vectors too.
#define TILE_M 128
#define TILE_N 128
#define TILE_K 16
#define THREADS_X 16
#define THREADS_Y 16
#define THREADS (THREADS_X * THREADS_Y)

// Four elements of a row, from a column that is a multiple of 4. Zeros outside.
float4 load4(__global const float* p, int rows, int cols, int row, int col) {
  if (row >= rows || col >= cols) return (float4)(0);
  p += row * cols + col;
  if (cols % 4 == 0) return *(__global const float4*)p;
  return (float4)(p[0], col + 1 < cols ? p[1] : 0, col + 2 < cols ? p[2] : 0,
                  col + 3 < cols ? p[3] : 0);
}

void store4(__global float* p, int rows, int cols, int row, int col, float4 v) {
  if (row >= rows || col >= cols) return;
  p += row * cols + col;
  if (cols % 4 == 0) {
    *(__global float4*)p = v;
    return;
  }
  p[0] = v.x;
  if (col + 1 < cols) p[1] = v.y;
  if (col + 2 < cols) p[2] = v.z;
  if (col + 3 < cols) p[3] = v.w;
}

__attribute__((reqd_work_group_size(THREADS_X, THREADS_Y, 1))) __kernel void
gemm(__global const float* a, __global const float* b, __global float* c, int m,
     int n, int k) {
  // One more vector in each row spreads the transposing writes over the banks.
  __local float4 tile_a[TILE_K][TILE_M / 4 + 1];
  __local float4 tile_b[TILE_K][TILE_N / 4];
  int x = get_local_id(0), y = get_local_id(1), item = y * THREADS_X + x;
  int top = get_group_id(1) * TILE_M, left = get_group_id(0) * TILE_N;

  float4 sums[8][2];
#pragma unroll
  for (int r = 0; r < 8; ++r) sums[r][0] = sums[r][1] = (float4)(0);
  for (int start = 0; start < k; start += TILE_K) {
#pragma unroll
    for (int turn = 0; turn < TILE_M * TILE_K / 4 / THREADS; ++turn) {
      uint i = turn * THREADS + item;
      int row = i / (TILE_K / 4), col = i % (TILE_K / 4) * 4;
      float4 v = load4(a, m, k, top + row, start + col);
      ((__local float*)tile_a[col])[row] = v.x;
      ((__local float*)tile_a[col + 1])[row] = v.y;
      ((__local float*)tile_a[col + 2])[row] = v.z;
      ((__local float*)tile_a[col + 3])[row] = v.w;
    }
#pragma unroll
    for (int turn = 0; turn < TILE_K * TILE_N / 4 / THREADS; ++turn) {
      uint i = turn * THREADS + item;
      int row = i / (TILE_N / 4), col = i % (TILE_N / 4);
      tile_b[row][col] = load4(b, k, n, start + row, left + 4 * col);
    }
    barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
    for (int i = 0; i < TILE_K; ++i) {
      float4 a0 = tile_a[i][2 * y], a1 = tile_a[i][2 * y + 1];
      float4 b0 = tile_b[i][x], b1 = tile_b[i][THREADS_X + x];
      float column[8] = {a0.x, a0.y, a0.z, a0.w, a1.x, a1.y, a1.z, a1.w};
#pragma unroll
      for (int r = 0; r < 8; ++r) {
        sums[r][0] += column[r] * b0;
        sums[r][1] += column[r] * b1;
      }
    }
    barrier(CLK_LOCAL_MEM_FENCE);
  }
#pragma unroll
  for (int r = 0; r < 8; ++r) {
    int row = top + 8 * y + r;
    store4(c, m, n, row, left + 4 * x, sums[r][0]);
    store4(c, m, n, row, left + 4 * (THREADS_X + x), sums[r][1]);
  }
}
