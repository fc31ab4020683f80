// One work-item multiplies one pair.
kernel void vector_product(
    global const float* a,
    global const float* b, global float* c,
    int n) {
  size_t i = get_global_id(0);
  // The last group can reach past the end.
  if (i < n) c[i] = a[i] * b[i];
}
