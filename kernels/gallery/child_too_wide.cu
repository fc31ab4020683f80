// A block has at most 1,024 threads. Only
// the launching thread hears of the error.
__global__ void number(int* out, int n) {
  int i = blockIdx.x * blockDim.x;
  i += threadIdx.x;
  if (i < n) out[i] = i + 1;
}

__global__ void child_too_wide(int* out,
                               int n) {
  number<<<1, n>>>(out, n);
  cudaError_t error = cudaGetLastError();
  if (error != cudaSuccess)
    printf("Launch error %d\n", error);
}
