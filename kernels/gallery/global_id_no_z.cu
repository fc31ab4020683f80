// Faulty: the size leaves out blockDim.z,
// so the IDs of blocks overlap. Right only
// for flat blocks.
__global__ void global_id_no_z(int* owner) {
  int block = blockIdx.x;
  int size = blockDim.x * blockDim.y;
  int row = threadIdx.z * blockDim.y
            + threadIdx.y;
  int local =
      row * blockDim.x + threadIdx.x;
  owner[block * size + local] = block;
}
