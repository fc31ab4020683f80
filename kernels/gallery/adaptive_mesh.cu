// Dye in a turbulent shear layer. A patch
// of 8 x 8 cells splits in four where
// neighbouring cells differ by too much.
#define N 256

// Eddies of six sizes stir the dye. It is
// all integers, so every device agrees.
__device__ int dye(int x, int y) {
  x = x * 16, y = y * 16;
#pragma unroll
  for (int k = 0; k < 6; k++) {
    int r = 1400 * 4 / (4 + k * k);
    int u = (x + 9000 + 700 * k) % (2 * r);
    int v = (y + 7750 + 90 * k) % (2 * r);
    u -= r, v -= r;
    int w = max(r * r - u * u - v * v, 0);
    w = w / (r * r / 256);
    int t = w * w / (130 + 70 * k);
    int c = 65536 - t * t, s = 512 * t;
    int d = 65536 + t * t;
    x += (c * u - s * v) / d - u;
    y += (s * u + c * v) / d - v;
  }
  int height = (y - N * 8) / 4;
  return min(max(128 + height, 0), 255);
}

__global__ void refine(int* mesh, int x0,
                       int y0, int size,
                       int depth,
                       int threshold) {
  __shared__ int patch[8][8];
  int i = threadIdx.x, j = threadIdx.y;
  int cell = size / 8;
  x0 += blockIdx.x * size;
  y0 += blockIdx.y * size;
  int x = x0 + i * cell, y = y0 + j * cell;
  int own = dye(x + cell / 2, y + cell / 2);
  patch[j][i] = own;
  __syncthreads();
  int jump = max(
      abs(own - patch[j][max(i - 1, 0)]),
      abs(own - patch[max(j - 1, 0)][i]));
  if (__syncthreads_or(jump > threshold)
      && depth > 0 && cell > 1) {
    if (i == 0 && j == 0)
      refine<<<dim3(2, 2), dim3(8, 8)>>>(
          mesh, x0, y0, size / 2, depth - 1,
          threshold);
    return;
  }
  for (int b = y; b < y + cell; b++)
    for (int a = x; a < x + cell; a++)
      mesh[b * N + a] = own;
}

// For comparison: fine cells everywhere.
__global__ void fixed_grid(int* fine) {
  int x = blockIdx.x * 16 + threadIdx.x;
  int y = blockIdx.y * 16 + threadIdx.y;
  fine[y * N + x] = dye(x, y);
}

__global__ void adaptive_mesh(
    int* mesh, int* fine, int depth,
    int threshold) {
  refine<<<dim3(2, 2), dim3(8, 8)>>>(
      mesh, 0, 0, N / 2, depth, threshold);
  fixed_grid<<<dim3(N / 16, N / 16),
               dim3(16, 16)>>>(fine);
}
