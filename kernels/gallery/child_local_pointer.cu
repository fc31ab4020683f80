// Local memory belongs to one thread. The
// compiler refuses a local pointer that it
// can see, but a function hides this one.
__global__ void copy(int* to,
                     const int* from) {
  to[threadIdx.x] = from[threadIdx.x];
}

__device__ __noinline__ void start_copy(
    int* to, const int* from) {
  copy<<<1, 4>>>(to, from);
}

__global__ void child_local_pointer(
    int* out) {
  int squares[4] = {0, 1, 4, 9};
  start_copy(out, squares);
}
