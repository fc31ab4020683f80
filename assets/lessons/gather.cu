// Each thread reads one float. Neighbouring
// lanes are `stride` elements apart.
__global__ void gather(const float* in,
                       float* out,
                       int stride,
                       int offset) {
  int t = threadIdx.x;
  float v = in[offset + t * stride];
  out[t] = v;
}
