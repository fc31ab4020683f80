// Faulty: with no barrier, a warp reads
// the tile while others still fill it.
#define T 32  // Blocks are T by T.
__global__ void transpose_no_barrier(
    const float* in, float* out, int width,
    int height) {
  __shared__ float tile[T][T + 1];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * T + tx;
  int y = blockIdx.y * T + ty;
  if (x < width && y < height)
    tile[ty][tx] = in[y * width + x];

  x = blockIdx.y * T + tx;
  y = blockIdx.x * T + ty;
  if (x < height && y < width)
    out[y * height + x] = tile[tx][ty];
}
