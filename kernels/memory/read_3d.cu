// A slice is `height` padded rows.
__global__ void read_3d(const int* d,
                        int* out, int width,
                        int height,
                        int pitch) {
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 8 + threadIdx.y;
  if (x >= width || y >= height) return;
  int r = blockIdx.z * height + y;
  const char* row = (char*)d + r * pitch;
  int v = ((int*)row)[x];
  out[r * width + x] = v;
}
