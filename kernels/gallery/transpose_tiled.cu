// A tile lets a warp read and write along
// rows. Still slow: a column of the tile
// lies in one bank.
#define T 32  // Blocks are T by T.
__global__ void transpose_tiled(
    const float* in, float* out, int width,
    int height) {
  __shared__ float tile[T][T];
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
