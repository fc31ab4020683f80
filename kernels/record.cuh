// How a thread numbers and logs itself.
using Id = unsigned long long;

// Row-major: x runs fastest, z slowest.
__device__ Id unroll(uint3 at, dim3 size) {
  Id row = at.y + Id(size.y) * at.z;
  return at.x + size.x * row;
}

__device__ Id count(dim3 size) {
  return Id(size.x) * size.y * size.z;
}

// The host reads this very layout, in
// device_log.hpp.
struct Record {
  Id global_id, start_ns;
  unsigned elapsed_ns, block_x;
  unsigned short block_y, block_z;
  unsigned short x, y, z, warp, lane, sm;
};

// After it come the records, then each
// logged block's turn at the counter.
struct Log {
  Id block_stride, record_count;
  unsigned turns_taken, clock_step_ns;
};

__device__ Id now_ns() {
  Id ns;
  asm volatile("mov.u64 %0, %%globaltimer;"
               : "=l"(ns)::"memory");
  return ns;
}

__device__ void record(Log* log, Id block,
                       Id local, Id id) {
  Id start = now_ns();
  if (block % log->block_stride) return;
  Id slot = block / log->block_stride;

  unsigned lane, sm;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  asm volatile("mov.u32 %0, %%smid;"
               : "=r"(sm));
  // %warpid is a seat on the SM, not a
  // place in the block. So ask lane 0 of
  // this warp which thread it is.
  Id first = __shfl_sync(~0u, local, 0);

  auto all = (Record*)(log + 1);
  auto turns =
      (unsigned*)(all + log->record_count);
  if (local == 0)
    turns[slot] =
        atomicAdd(&log->turns_taken, 1);

  Record* r =
      all + slot * count(blockDim) + local;
  r->global_id = id;
  r->block_x = blockIdx.x;
  r->block_y = blockIdx.y;
  r->block_z = blockIdx.z;
  r->x = threadIdx.x;
  r->y = threadIdx.y;
  r->z = threadIdx.z;
  r->warp = first / warpSize;
  r->lane = lane;
  r->sm = sm;
  r->start_ns = start;
  // The work is done once the stores land.
  __threadfence();
  r->elapsed_ns = now_ns() - start;
}

// The clock's step differs between GPUs.
__global__ void time_the_clock(Log* log) {
  Id step = ~0u, last = now_ns();
  for (int ticks = 0; ticks < 64;) {
    Id now = now_ns();
    if (now == last) continue;
    step = min(step, now - last);
    last = now;
    ++ticks;
  }
  log->clock_step_ns = step;
}
