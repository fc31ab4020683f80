__global__ void square(const float* in,
                       float* out, int n) {
  int i =
      blockIdx.x * blockDim.x + threadIdx.x;
  for (; i < n; i += gridDim.x * blockDim.x)
    out[i] = in[i] * in[i];
}
