// The pitch counts bytes, not elements.
__global__ void read_pitched(const int* d,
                             int* out,
                             int width,
                             int height,
                             int pitch) {
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 8 + threadIdx.y;
  if (x >= width || y >= height) return;
  const char* row = (char*)d + y * pitch;
  int v = ((int*)row)[x];
  out[y * width + x] = v;
}
