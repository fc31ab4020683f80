// The roofline's slope: each work-item copies 16 bytes, and computes nothing.
__kernel void ceiling(__global const float4* from, __global float4* to) {
  size_t i = get_global_id(0);
  to[i] = from[i];
}
