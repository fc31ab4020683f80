// A block counts in shared memory, then
// adds each bin to the result just once.
#define BINS 16
__global__ void histogram(
    const unsigned* in, unsigned* bins,
    int n) {
  __shared__ unsigned own[BINS];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  if (t < BINS) own[t] = 0;
  __syncthreads();
  if (i < n)
    atomicAdd(&own[in[i] % BINS], 1);
  __syncthreads();
  if (t < BINS) atomicAdd(&bins[t], own[t]);
}
