// One spare column shifts each row of the
// tile by a bank, so a column of the tile
// lies in 32 banks.
#define T 32  // Blocks are T by T.
__global__ void transpose_padded(
    const float* in, float* out, int width,
    int height) {
  __shared__ float tile[T][T + 1];
  int tx = threadIdx.x, ty = threadIdx.y;
  int x = blockIdx.x * T + tx;
  int y = blockIdx.y * T + ty;
  if (x < width && y < height)
    tile[ty][tx] = in[y * width + x];
  __syncthreads();
  x = blockIdx.y * T + tx;
  y = blockIdx.x * T + ty;
  if (x < height && y < width)
    out[y * height + x] = tile[tx][ty];
}
