// Threads take turns, in runs of `run`, at
// two different pieces of work.
__global__ void two_paths(float* x, int* k,
                          int run) {
  int t = threadIdx.x;
  if (t / run % 2 == 0) {
    x[t] = 2 * x[t];
    x[t + 64] = 0;
  } else {
    atomicAdd(&k[t], 1);
    atomicAdd(&k[t + 64], 1);
  }
}
