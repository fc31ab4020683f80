__global__ void saxpy(float a,
                      const float* x,
                      float* y, int n) {
  int i = threadIdx.x;
  y[i] = x[i];
}
