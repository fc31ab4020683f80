// Each thread writes down who it is.
#include "record.cuh"

__global__ void thread_id(Log* log) {
  Id local = unroll(threadIdx, blockDim);
  Id block = unroll(blockIdx, gridDim);
  Id id = block * count(blockDim) + local;

  // Adds its lane, warp, SM and time.
  record(log, block, local, id);
}
