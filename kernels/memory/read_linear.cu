// Each row starts where the last ended.
__global__ void read_linear(const int* d,
                            int* out,
                            int width,
                            int height) {
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 8 + threadIdx.y;
  if (x >= width || y >= height) return;
  const int* row = d + y * width;
  int v = row[x];
  out[y * width + x] = v;
}
