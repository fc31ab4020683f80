// The step of the clock that probes read differs between GPUs.
extern "C" __global__ void clock_step(unsigned* step) {
  unsigned long long last = 0;
  for (int ticks = 0; ticks < 64;) {
    unsigned long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)::"memory");
    if (now == last) continue;
    if (ticks++ > 0) *step = min(*step, static_cast<unsigned>(now - last));
    last = now;
  }
}
