// The roofline's flat roof: independent chains of multiply-adds, all in
// registers. The host passes 1 for `one`, which the compiler cannot know. Each
// multiply-add then adds 1, so the output counts those that really ran.
#define CHAINS 16

extern "C" __global__ void ceiling(float* counts, float one, int steps) {
  float x[CHAINS];
#pragma unroll
  for (int i = 0; i < CHAINS; ++i) x[i] = i;
#pragma unroll 32
  for (int step = 0; step < steps; ++step) {
#pragma unroll
    for (int i = 0; i < CHAINS; ++i) x[i] = x[i] * one + 1;
  }
  float count = 0;
#pragma unroll
  for (int i = 0; i < CHAINS; ++i) count += x[i] - i;
  counts[blockIdx.x * blockDim.x + threadIdx.x] = count;
}
