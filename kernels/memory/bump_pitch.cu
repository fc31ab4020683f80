// The pitch counts bytes, not elements.
__global__ void bump_pitch(int* d,
                           int width,
                           int height,
                           int pitch) {
  int x = blockIdx.x * 32 + threadIdx.x;
  int y = blockIdx.y * 8 + threadIdx.y;
  if (x >= width || y >= height) return;
  char* row = (char*)d + y * pitch;
  ((int*)row)[x] += 1;
}
