// Naive: one work-item for each element of c = a b, where a is m by k, b is
// k by n, and all are row-major. Neighbouring work-items take different rows,
// so their reads of a lie far apart.
#define TILE_M 16
#define TILE_N 16
#define THREADS_X 16
#define THREADS_Y 16

__kernel void gemm(__global const float* a, __global const float* b,
                   __global float* c, int m, int n, int k) {
  int item = get_local_id(1) * THREADS_X + get_local_id(0);
  int row = get_group_id(1) * TILE_M + item % TILE_M;
  int col = get_group_id(0) * TILE_N + item / TILE_M;
  if (row >= m || col >= n) return;

  float sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + col];
  c[row * n + col] = sum;
}
