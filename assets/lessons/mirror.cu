__global__ void mirror(const float* in,
                       float* out,
                       int width,
                       int height) {
  int col = threadIdx.x;
  int row = threadIdx.y;
  out[row * width + col] =
      in[row * width + col];
}
