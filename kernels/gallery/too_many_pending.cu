// No tail launch can start before this
// kernel ends, so all of them are pending
// at once. Those past the limit fail.
__global__ void number(int* out, int i) {
  out[i] = i + 1;
}

__global__ void too_many_pending(int* out,
                                 int n) {
  cudaStream_t tail = cudaStreamTailLaunch;
  for (int i = 0; i < n; i++)
    number<<<1, 1, 0, tail>>>(out, i);
}
