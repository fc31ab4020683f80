// Faulty: each index mixes two axes. Right
// only for square blocks, which is how it
// passes a test.
__global__ void row_index_mixed(
    const float* a, const float* b,
    float* c, int n) {
  int row =
      blockIdx.x * blockDim.x + threadIdx.y;
  int col =
      blockIdx.y * blockDim.y + threadIdx.x;
  if (row < n && col < n) {
    int i = row * n + col;
    c[i] = a[i] + b[i];
  }
}
