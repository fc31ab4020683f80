// B launches X, Y and Z. They share its
// block's stream, so they run in turn, and
// each sees what the one before it wrote.
__global__ void X(int* out, int first) {
  int t = threadIdx.x;
  out[first + t] = t + 1;
}

__global__ void Y(int* out, int first) {
  int t = threadIdx.x;
  out[first + t] = 2 * out[t];
}

__global__ void Z(int* out, int first) {
  int t = threadIdx.x;
  out[first + t] = out[t] + out[8 + t];
}

__global__ void B(int* out) {
  X<<<1, 8>>>(out, 0);
  Y<<<1, 8>>>(out, 8);
  Z<<<1, 8>>>(out, 16);
}
