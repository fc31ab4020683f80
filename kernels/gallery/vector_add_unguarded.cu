// Faulty: the last block reaches past the
// end, and nothing stops its threads.
__global__ void vector_add_unguarded(
    const float* a, const float* b,
    float* c, int n) {
  int i =
      blockIdx.x * blockDim.x + threadIdx.x;
  c[i] = a[i] + b[i];
}
