// A global ID skips the threads of all
// earlier blocks, in all three dimensions.
// Each thread marks its own element.
__global__ void global_id(int* owner) {
  int block = blockIdx.x;
  int size =
      blockDim.x * blockDim.y * blockDim.z;
  int row = threadIdx.z * blockDim.y
            + threadIdx.y;
  int local =
      row * blockDim.x + threadIdx.x;
  owner[block * size + local] = block;
}
