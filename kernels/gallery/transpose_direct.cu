// Slow: a warp reads along a row, but
// writes down a column, one sector a lane.
__global__ void transpose_direct(
    const float* in, float* out, int width,
    int height) {
  int x =
      blockIdx.x * blockDim.x + threadIdx.x;
  int y =
      blockIdx.y * blockDim.y + threadIdx.y;
  if (x < width && y < height)
    out[x * height + y] = in[y * width + x];
}
