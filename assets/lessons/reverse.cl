// __shared__ float part[256];
// int t = threadIdx.x;
// int i = blockIdx.x * blockDim.x + t;
// part[t] = data[i];
// __syncthreads();
// data[i] = part[blockDim.x - 1 - t];
__kernel void reverse(
    __global float* data) {
  // ...
}
