// The step of the clock that probes read differs between GPUs.
extern "C" __global__ void clock_step(unsigned* step) {
  // Kept in a register: a loop that waits for memory would miss ticks.
  unsigned least = ~0U;
  unsigned long long last = 0;
  for (int ticks = 0; ticks < 64;) {
    unsigned long long now;
    asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(now)::"memory");
    if (now == last) continue;
    if (ticks++ > 0) least = min(least, static_cast<unsigned>(now - last));
    last = now;
  }
  *step = least;
}

// Frees what a probed run left on the heap. An entry of 1 stands for a pointer that the run freed itself.
extern "C" __global__ void free_heap(unsigned long long* entries) {
  const unsigned long long entry = entries[blockIdx.x * blockDim.x + threadIdx.x];
  if (entry > 1) free(reinterpret_cast<void*>(entry));
}
