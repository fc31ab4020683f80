// Older textbooks wait for a child like
// this. CUDA 12 removed the call.
__global__ void fill(int* data) {
  data[threadIdx.x] = threadIdx.x + 1;
}

__global__ void sync_in_kernel(int* data,
                               int* sum) {
  fill<<<1, 8>>>(data);
  cudaDeviceSynchronize();
  int total = 0;
  for (int i = 0; i < 8; i++)
    total += data[i];
  *sum = total;
}
