// Slow: x picks the row, so the lanes of a
// warp are a whole row apart, and each
// needs a sector of its own.
__global__ void image_by_columns(
    const float* in, float* out, int width,
    int height) {
  int row =
      blockIdx.x * blockDim.x + threadIdx.x;
  int col =
      blockIdx.y * blockDim.y + threadIdx.y;
  if (row < height && col < width) {
    int i = row * width + col;
    out[i] = 1.0f - in[i];
  }
}
