// The roofline's slope: each thread copies 16 bytes, and computes nothing.
extern "C" __global__ void ceiling(const float4* from, float4* to) {
  size_t i = size_t(blockIdx.x) * blockDim.x + threadIdx.x;
  to[i] = from[i];
}
