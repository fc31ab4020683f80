// Shared memory belongs to one block. The
// compiler lets this pointer through.
__global__ void copy(int* to,
                     const int* from) {
  to[threadIdx.x] = from[threadIdx.x];
}

__global__ void child_shared_pointer(
    int* out) {
  __shared__ int squares[4];
  int t = threadIdx.x;
  squares[t] = t * t;
  __syncthreads();
  if (t == 0) copy<<<1, 4>>>(out, squares);
}
