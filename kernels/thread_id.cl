// Each work-item writes down who it is.
#include "record.cl"

kernel void thread_id(global Log* log) {
  Id3 threadIdx = XYZ(get_local_id);
  Id3 blockDim = XYZ(get_local_size);
  Id3 blockIdx = XYZ(get_group_id);
  Id3 gridDim = XYZ(get_num_groups);
  Id item = unroll(threadIdx, blockDim);
  Id block = unroll(blockIdx, gridDim);
  Id id = block * count(blockDim) + item;
  record(log, block, item, id);
}
