// Faulty: the range is rounded up to whole
// work-groups, and nothing stops the
// work-items past the end.
__kernel void product_unguarded(
    __global const float* a,
    __global const float* b,
    __global float* c, int n) {
  int i = get_global_id(0);
  c[i] = a[i] * b[i];
}
