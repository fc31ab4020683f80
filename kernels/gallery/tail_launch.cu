// What needs a child's output goes into a
// tail launch, which starts once the parent
// and its other children are done.
__global__ void fill(int* data) {
  data[threadIdx.x] = threadIdx.x + 1;
}

__global__ void add_up(const int* data,
                       int* sum) {
  int total = 0;
  for (int i = 0; i < 8; i++)
    total += data[i];
  *sum = total;
}

__global__ void tail_launch(int* data,
                            int* sum) {
  fill<<<1, 8>>>(data);
  add_up<<<1, 1, 0, cudaStreamTailLaunch>>>(
      data, sum);
}
