// The pitch counts bytes, not elements.
kernel void read_pitched(
    global const int* d, global int* out,
    int width, int height, int pitch) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x >= width || y >= height) return;
  int row = y * (pitch / 4);
  out[y * width + x] = d[row + x];
}
