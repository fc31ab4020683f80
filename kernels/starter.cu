// Edit this, or paste a whole program:
// host code and main() are skipped.
__global__ void scale(const float* in,
                      float* out, int n) {
  int i =
      blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) out[i] = in[i] * i;
  if (threadIdx.x == 0)
    printf("This block starts at %d\n", i);
}
