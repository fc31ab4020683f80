// A slice is `height` padded rows.
__global__ void bump_3d(int* d, int width,
                        int height,
                        int pitch) {
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 8 + threadIdx.y;
  if (x >= width || y >= height) return;
  int r = blockIdx.z * height + y;
  char* row = (char*)d + r * pitch;
  ((int*)row)[x] += 1;
}
