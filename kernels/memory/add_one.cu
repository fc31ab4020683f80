// stride is width, or pitch / 4.
__global__ void add_one(const int* in,
                        int* out, int width,
                        int height,
                        int stride) {
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 8 + threadIdx.y;
  if (x >= width || y >= height) return;
  int i = y * stride + x;
  out[i] = in[i] + 1;
}
