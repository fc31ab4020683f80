// One thread inverts one pixel. Lanes
// differ in x, so x picks the column and a
// warp reads neighbours.
__global__ void image(const float* in,
                      float* out, int width,
                      int height) {
  int col =
      blockIdx.x * blockDim.x + threadIdx.x;
  int row =
      blockIdx.y * blockDim.y + threadIdx.y;
  if (row < height && col < width) {
    int i = row * width + col;
    out[i] = 1.0f - in[i];
  }
}
