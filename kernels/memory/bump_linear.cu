// Each row starts where the last ended.
__global__ void bump_linear(int* d,
                            int width,
                            int height) {
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 8 + threadIdx.y;
  if (x >= width || y >= height) return;
  int* row = d + y * width;
  row[x] += 1;
}
