__global__ void square(int* d) {
  d[threadIdx.x] *= d[threadIdx.x];
}
