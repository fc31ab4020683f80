// The range is rounded up to whole
// work-groups, so a guard stops the
// work-items past the end.
__kernel void product(
    __global const float* a,
    __global const float* b,
    __global float* c, int n) {
  int i = get_global_id(0);
  if (i < n) c[i] = a[i] * b[i];
}
