// One child covers all the data, in blocks
// of a size that every GPU allows.
__global__ void number(int* out, int n) {
  int i = blockIdx.x * blockDim.x;
  i += threadIdx.x;
  if (i < n) out[i] = i + 1;
}

__global__ void child_in_blocks(int* out,
                                int n) {
  number<<<(n + 255) / 256, 256>>>(out, n);
}
