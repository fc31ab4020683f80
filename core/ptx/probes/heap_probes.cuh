// Part of probe_runtime.cuh: wrappers that keep the set of the heap's live allocations. A bad free is then
// held back, and what a run leaves allocated can be freed before the next.

HELPER U64& heap_entry(U64 pointer, U32 step) {
  return warpglass_settings
      .heap[((pointer * warpglass_settings.spread >> 32U) + step) & (warpglass_settings.heap_entries - 1)];
}

HELPER void note_allocation(void* allocation) {
  const auto pointer = reinterpret_cast<U64>(allocation);
  if (pointer == 0) return;
#pragma unroll 1
  for (U32 step = 0; step < kMostHeapSteps; ++step) {
    U64& entry = heap_entry(pointer, step);
    const U64 held = fresh(entry);
    if (held <= kFreedEntry && atomicCAS(&entry, held, pointer) == held) return;
  }
  warpglass_settings.status->lost_allocation = 1;
}

HELPER void note_free(void* allocation, U32 line) {
  const auto pointer = reinterpret_cast<U64>(allocation);
  if (pointer == 0) return;
#pragma unroll 1
  for (U32 step = 0; step < kMostHeapSteps && pointer > kFreedEntry; ++step) {
    const U64 held = atomicCAS(&heap_entry(pointer, step), pointer, kFreedEntry);
    if (held == pointer) return;
    if (held == 0) break;
  }
  if (fresh(warpglass_settings.status->lost_allocation) == 0)
    warpglass_stop(static_cast<U32>(FaultKind::Free), line, pointer);
}

PROBE void* warpglass_malloc(size_t bytes, U32 /*line*/) {
  void* pointer = malloc(bytes);
  note_allocation(pointer);
  return pointer;
}

PROBE void warpglass_free(void* pointer, U32 line) {
  note_free(pointer, line);
  free(pointer);
}

PROBE int warpglass_cuda_malloc(void** pointer, size_t bytes, U32 /*line*/) {
  const int error = cudaMalloc(pointer, bytes);
  if (error == 0) note_allocation(*pointer);
  return error;
}

PROBE int warpglass_cuda_free(void* pointer, U32 line) {
  note_free(pointer, line);
  return cudaFree(pointer);
}
