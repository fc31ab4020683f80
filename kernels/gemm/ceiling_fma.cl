// The roofline's flat roof: independent chains of multiply-adds, all in
// registers. The host passes 1 for `one`, which the compiler cannot know. Each
// multiply-add then adds 1, so the output counts those that really ran. The
// chains are vectors, so that they fill a CPU's units too.
#ifdef __AVX512F__
#define CHAINS 12
#else
#define CHAINS 6
#endif

__kernel void ceiling(__global float* counts, float one, int steps) {
  const float16 lanes =
      (float16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  float16 x[CHAINS];
#pragma unroll
  for (int i = 0; i < CHAINS; ++i) x[i] = lanes + 16.0f * i;
#pragma unroll 4
  for (int step = 0; step < steps; ++step) {
#pragma unroll
    for (int i = 0; i < CHAINS; ++i) x[i] = x[i] * one + 1.0f;
  }
  float16 sums = 0;
#pragma unroll
  for (int i = 0; i < CHAINS; ++i) sums += x[i] - (lanes + 16.0f * i);
  float4 four = sums.lo.lo + sums.lo.hi + sums.hi.lo + sums.hi.hi;
  counts[get_global_id(0)] = four.x + four.y + four.z + four.w;
}
