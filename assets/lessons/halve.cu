__global__ void halve(const float* in,
                      float* out, int n) {
  int id =
      blockIdx.x * blockDim.x + threadIdx.x;
  for (int k = 0; k < 8; k++) {
    int i = id * 8 + k;
    if (i < n) out[i] = in[i] / 2;
  }
}
