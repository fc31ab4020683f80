// Coalesced: neighbouring work-items take neighbouring columns, so together
// they read one element of a and one unbroken piece of b.
#define TILE_M 16
#define TILE_N 16
#define THREADS_X 16
#define THREADS_Y 16

__kernel void gemm(__global const float* a, __global const float* b,
                   __global float* c, int m, int n, int k) {
  int row = get_global_id(1);
  int col = get_global_id(0);
  if (row >= m || col >= n) return;

  float sum = 0;
  for (int i = 0; i < k; ++i) sum += a[row * k + i] * b[i * n + col];
  c[row * n + col] = sum;
}
