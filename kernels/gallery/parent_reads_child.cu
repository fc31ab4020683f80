// A launch returns at once. Nothing makes
// the child's writes visible to its parent.
__global__ void fill(int* data) {
  data[threadIdx.x] = threadIdx.x + 1;
}

__global__ void parent_reads_child(
    int* data, int* sum) {
  fill<<<1, 8>>>(data);
  int total = 0;
  for (int i = 0; i < 8; i++)
    total += data[i];
  *sum = total;
}
