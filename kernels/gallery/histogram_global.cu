// Slow: every thread of the grid queues
// for the same few words of global memory.
#define BINS 16
__global__ void histogram_global(
    const unsigned* in, unsigned* bins,
    int n) {
  int i =
      blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n)
    atomicAdd(&bins[in[i] % BINS], 1);
}
