// stride is width, or pitch / 4.
kernel void add_one(global const int* in,
                    global int* out,
                    int width, int height,
                    int stride) {
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x >= width || y >= height) return;
  int i = y * stride + x;
  out[i] = in[i] + 1;
}
