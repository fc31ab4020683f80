// Tuned for a CPU, where a work-group is one core and barriers only cost time.
// A single work-item takes a whole tile. It packs a piece of b to stay in the
// first cache, and keeps a strip of sums in the core's vector registers.
#define TILE_M 96
#define TILE_N 64
#define TILE_K 96
#define THREADS_X 1
#define THREADS_Y 1
#define VECTORS (TILE_N / 16)
#define ROWS 6  // Of a strip, which is WIDTH vectors wide.
#ifdef __AVX512F__
#define WIDTH 4
#else
#define WIDTH 1
#endif

__kernel void gemm(__global const float* a, __global const float* b,
                   __global float* c, int m, int n, int k) {
  float16 tile_b[TILE_K][VECTORS];
  float16 tile_c[TILE_M][VECTORS];
  int top = get_group_id(1) * TILE_M, left = get_group_id(0) * TILE_N;
  int height = min(TILE_M, m - top), width = min(TILE_N, n - left);

  for (int start = 0; start < k; start += TILE_K) {
    int depth = min(TILE_K, k - start);
    for (int i = 0; i < depth; ++i) {
      __global const float* from = b + (start + i) * n + left;
      if (width == TILE_N) {
        for (int v = 0; v < VECTORS; ++v) tile_b[i][v] = vload16(v, from);
      } else {
        for (int j = 0; j < TILE_N; ++j)
          ((float*)tile_b[i])[j] = j < width ? from[j] : 0;
      }
    }
    for (int y = 0; y < height; y += ROWS) {
      for (int x = 0; x < VECTORS; x += WIDTH) {
        // Past the edge the last row is repeated, and its sums are not stored.
        __global const float* rows[ROWS];
        float16 sums[ROWS][WIDTH];
#pragma unroll
        for (int r = 0; r < ROWS; ++r) {
          rows[r] = a + min(top + y + r, m - 1) * k + start;
#pragma unroll
          for (int v = 0; v < WIDTH; ++v)
            sums[r][v] = start == 0 ? (float16)(0) : tile_c[y + r][x + v];
        }
        for (int i = 0; i < depth; ++i) {
#pragma unroll
          for (int r = 0; r < ROWS; ++r) {
#pragma unroll
            for (int v = 0; v < WIDTH; ++v)
              sums[r][v] += rows[r][i] * tile_b[i][x + v];
          }
        }
#pragma unroll
        for (int r = 0; r < ROWS; ++r) {
#pragma unroll
          for (int v = 0; v < WIDTH; ++v) tile_c[y + r][x + v] = sums[r][v];
        }
      }
    }
  }
  for (int y = 0; y < height; ++y) {
    for (int j = 0; j < width; ++j)
      c[(top + y) * n + left + j] = ((float*)tile_c[y])[j];
  }
}
