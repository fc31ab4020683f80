// Faulty: += is a load and then a store.
// Two threads load the same count, and one
// of their updates is lost.
#define BINS 16
__global__ void histogram_no_atomic(
    const unsigned* in, unsigned* bins,
    int n) {
  int i =
      blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) bins[in[i] % BINS] += 1;
}
