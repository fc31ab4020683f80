// One thread multiplies one pair.
__global__ void vector_product(
    const float* a, const float* b,
    float* c, int n) {
  unsigned i =
      blockIdx.x * blockDim.x + threadIdx.x;
  // The last block can reach past the end.
  if (i < n) c[i] = a[i] * b[i];
}
