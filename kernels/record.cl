// How a work-item numbers and logs itself.
typedef ulong Id;
typedef ulong3 Id3;

#define XYZ(ask) \
  (Id3)(ask(0), ask(1), ask(2))

// Row-major: x runs fastest, z slowest.
Id unroll(Id3 at, Id3 size) {
  Id row = at.y + size.y * at.z;
  return at.x + size.x * row;
}

Id count(Id3 size) {
  return size.x * size.y * size.z;
}

// The host reads this very layout, in
// device_log.hpp.
typedef struct {
  Id global_id, start_ns;
  uint elapsed_ns, block_x;
  ushort block_y, block_z;
  ushort x, y, z, warp, lane, sm;
} Record;

// After it come the records, then each
// logged group's turn at the counter.
typedef struct {
  Id block_stride, record_count;
  uint turns_taken, clock_step_ns;
} Log;

// OpenCL 1.2 cannot ask for a warp, an SM
// or the time. NVIDIA's takes inline PTX.
#ifdef WARPGLASS_INLINE_PTX
Id now_ns(void) {
  Id ns;
  asm volatile("mov.u64 %0, %%globaltimer;"
               : "=l"(ns)::"memory");
  return ns;
}

void locate(global Record* r, uint item) {
  uint lane, sm, first;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  asm volatile("mov.u32 %0, %%smid;"
               : "=r"(sm));
  // Ask lane 0 which work-item it is.
  asm volatile(
      "shfl.sync.idx.b32 %0, %1, 0, 31, -1;"
      : "=r"(first)
      : "r"(item));
  r->warp = first / 32;
  r->lane = lane;
  r->sm = sm;
  // The work is done once the stores land.
  asm volatile("membar.gl;" ::: "memory");
}

// The clock's step differs between GPUs.
kernel void time_the_clock(
    global Log* log) {
  Id step = UINT_MAX, last = now_ns();
  for (int ticks = 0; ticks < 64;) {
    Id now = now_ns();
    if (now == last) continue;
    step = min(step, now - last);
    last = now;
    ++ticks;
  }
  log->clock_step_ns = step;
}
#else
Id now_ns(void) {
  return 0;
}

void locate(global Record* r, uint item) {
  r->warp = r->lane = r->sm = 0;
}
#endif

void record(global Log* log, Id block,
            Id item, Id id) {
  Id start = now_ns();
  if (block % log->block_stride) return;
  Id slot = block / log->block_stride;

  global Record* all =
      (global Record*)(log + 1);
  global Record* end =
      all + log->record_count;
  global uint* turns = (global uint*)end;
  if (item == 0)
    turns[slot] =
        atomic_inc(&log->turns_taken);

  Id items = count(XYZ(get_local_size));
  global Record* r =
      all + slot * items + item;
  r->global_id = id;
  r->block_x = get_group_id(0);
  r->block_y = get_group_id(1);
  r->block_z = get_group_id(2);
  r->x = get_local_id(0);
  r->y = get_local_id(1);
  r->z = get_local_id(2);
  r->start_ns = start;
  locate(r, item);
  r->elapsed_ns = now_ns() - start;
}
