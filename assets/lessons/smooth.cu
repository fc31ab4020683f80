__global__ void smooth(float* data) {
  __shared__ float ring[256];
  int t = threadIdx.x;
  int i = blockIdx.x * blockDim.x + t;
  int next = (t + 1) % blockDim.x;
  float v = data[i];
  for (int round = 0; round < 3; round++) {
    ring[t] = v;
    v = (v + ring[next]) / 2;
  }
  data[i] = v;
}
