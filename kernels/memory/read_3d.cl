// A slice is `height` padded rows.
kernel void read_3d(global const int* d,
                    global int* out,
                    int width, int height,
                    int pitch) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x >= width || y >= height) return;
  int r = get_global_id(2) * height + y;
  int row = r * (pitch / 4);
  out[r * width + x] = d[row + x];
}
