// Adds two matrices. Each index takes all
// three of its terms from one axis.
__global__ void row_index(const float* a,
                          const float* b,
                          float* c, int n) {
  int row =
      blockIdx.y * blockDim.y + threadIdx.y;
  int col =
      blockIdx.x * blockDim.x + threadIdx.x;
  if (row < n && col < n) {
    int i = row * n + col;
    c[i] = a[i] + b[i];
  }
}
