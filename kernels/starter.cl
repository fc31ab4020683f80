// Edit this, or paste your own kernel.
kernel void scale(global const float* in,
                  global float* out,
                  int n) {
  int i = get_global_id(0);
  if (i < n) out[i] = in[i] * i;
  if (get_local_id(0) == 0)
    printf("This group starts at %d\n", i);
}
