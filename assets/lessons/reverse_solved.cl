__kernel void reverse(
    __global float* data) {
  __local float part[256];
  int t = get_local_id(0);
  int i = get_global_id(0);
  part[t] = data[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  data[i] = part[get_local_size(0) - 1 - t];
}
