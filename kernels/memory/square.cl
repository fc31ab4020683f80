kernel void square(global int* d) {
  int i = get_global_id(0);
  d[i] *= d[i];
}
