// Each row starts where the last ended.
kernel void read_linear(global const int* d,
                        global int* out,
                        int width,
                        int height) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x >= width || y >= height) return;
  out[y * width + x] = d[y * width + x];
}
