// The functions that probed PTX calls. They are compiled once, and their PTX joins the kernel's.
//
// From Volta on, a function that has a volatile load or an atomic with a result begins by yielding, and lanes
// that wait where two paths join are then let go. A warp would stay split where the plain kernel's does not.
// So what runs in the middle of a sound kernel uses neither, and each warp has a log of its own.
#include "probe_layout.hpp"

using namespace warpglass::probe;

#define PROBE extern "C" __device__ __noinline__
#define HELPER static __device__ __forceinline__

extern "C" {
extern __constant__ Settings warpglass_settings;
extern __constant__ Region warpglass_regions[];
#ifdef WARPGLASS_TREE
// Each thread copies its kernel's added parameter here, where the functions that it calls can read it.
extern __shared__ U32 warpglass_grid;
#endif
}

struct alignas(16) Values {
  U32 words[4];
};

HELPER U64 now_ns() {
  U64 ns;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(ns)::"memory");
  return ns;
}

HELPER U32 own_lane() {
  U32 lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  return lane;
}

HELPER U32 own_thread() {
  return threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
}

HELPER U64 own_block() {
  return blockIdx.x + U64{gridDim.x} * (blockIdx.y + U64{gridDim.y} * blockIdx.z);
}

#ifdef WARPGLASS_TREE
constexpr bool kHasTree = true;
HELPER U32 own_grid() {
  return warpglass_grid;
}
#else
constexpr bool kHasTree = false;
HELPER U32 own_grid() {
  return 0;
}
#endif

HELPER Node& own_node() {
  return warpglass_settings.nodes[own_grid()];
}

// The place of the block's record. A 64-bit division would be a call, and cost registers.
HELPER U32 own_slot() {
  if (own_grid() != 0) {
    const U32 first = own_node().records.first_block;
    return first != kNoSlot ? first + own_block() : kNoSlot;
  }
  const Settings& settings = warpglass_settings;
  if (settings.block_stride == 1) return static_cast<U32>(own_block());
  const U32 slot = __double2uint_rn(own_block() * settings.inverse_stride);
  return slot * settings.block_stride == own_block() ? slot : kNoSlot;
}

HELPER U32 block_threads() {
  return blockDim.x * blockDim.y * blockDim.z;
}

// Tells the compiler that it is global memory.
template <typename T>
HELPER T* global(T* pointer) {
  __builtin_assume(__isGlobal(pointer));
  return pointer;
}

HELPER void raise_to(U64& greatest, U64 value) {
  asm volatile("red.global.max.u64 [%0], %1;" ::"l"(__cvta_generic_to_global(&greatest)), "l"(value));
}

template <typename T>
HELPER T fresh(const T& value) {
  return *const_cast<const volatile T*>(&value);
}

HELPER void note_fault(FaultKind kind, U32 place, U32 region, I64 offset) {
  Status& status = *warpglass_settings.status;

  const U64 lateness = U64{kind == FaultKind::Timeout} << 63U | U64{own_grid() != 0} << 62U |
                       min(own_block(), (U64{1} << 32U) - 2) << 30U | min(place, (1U << 20U) - 1) << 10U |
                       own_thread();
  const U64 precedence = ~lateness;
  if (fresh(status.highest_precedence) >= precedence) return;
  if (atomicMax(&status.highest_precedence, precedence) >= precedence) return;
  status.faults[atomicAdd(&status.fault_count, 1) % kFaultRing] = {
      precedence, own_block(), offset, region, place, own_thread(), own_grid(), kind};
}

HELPER void end_thread() {
  if (const U32 slot = own_slot(); slot != kNoSlot) warpglass_settings.blocks[slot].cut_short = 1;
  if (kHasTree) own_node().cut_short = 1;
  asm volatile("exit;");
}

// Returns where the event's words go, or kNoSlot if there is no room.
HELPER U32 add_event(U32 slot, U32 site, U32 lanes, U32 detail, U32 region, U32 words) {
  const U32 leader = __ffs(lanes) - 1;
  U32 data = kNoSlot;
  if (own_lane() == leader) {
    WarpLog& log = global(warpglass_settings.warps)[slot];
    const WarpLog before = log;
    const U32 end = before.words + kHeaderWords + words;
    if (end <= before.room && before.events < before.most_events) {
      data = before.start + before.words + kHeaderWords;
      U32* header = global(warpglass_settings.words) + data - kHeaderWords;
      header[0] = site;
      header[1] = lanes;
      header[2] = detail;
      header[3] = region;
      log.stored = end;
    }
    if (end <= kMostCountedWords) {
      log.words = end;
      log.events = before.events + 1;
      // GPUs run a warp's paths one at a time. The host would see from this count if one did not.
      asm volatile("red.global.add.u32 [%0], 1;" ::"l"(__cvta_generic_to_global(&log.check)));
    }
  }
  return __shfl_sync(lanes, data, leader);
}

PROBE void warpglass_enter() {
  const U64 start = now_ns();
  U32 sm;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
  if (kHasTree) {
    Node& node = own_node();
    if (node.outcome == Outcome::InvalidPointer) asm volatile("exit;");
    if (own_lane() == 0) raise_to(node.inverted_start_ns, ~start);
    if (own_thread() == 0 && sm < 256) atomicOr(&global(node.sms)[sm / 64], U64{1} << sm % 64);
  }
  const U32 slot = own_slot();
  if (slot == kNoSlot) return;
  // %warpid is a seat on the SM, not a place in the block. So ask lane 0 of this warp which thread it is.
  const U32 warp = __shfl_sync(~0U, own_thread(), 0) / 32;
  const U32 first_seat = own_grid() != 0 ? own_node().records.first_seat + own_block() * block_threads()
                                         : slot * block_threads();
  // One store, in the layout of a Seat.
  reinterpret_cast<uint2*>(global(warpglass_settings.seats))[first_seat + own_thread()] = {
      static_cast<U32>(start), sm | warp << 16U | own_lane() << 24U};
  Block& block = global(warpglass_settings.blocks)[slot];
  if (own_lane() == 0) raise_to(block.inverted_start_ns, ~start);
  if (own_thread() == 0) block.turn = atomicAdd(&global(warpglass_settings.status)->turns, 1);
}

PROBE void warpglass_leave() {
  if (own_lane() != __ffs(__activemask()) - 1) return;
  const U64 end = now_ns();
  if (kHasTree) raise_to(own_node().end_ns, end);
  if (const U32 slot = own_slot(); slot != kNoSlot) raise_to(warpglass_settings.blocks[slot].end_ns, end);
}

// The place of the warp's log, if it is traced.
PROBE U32 warpglass_traced_slot() {
  const Settings& settings = warpglass_settings;
  const U32 warps = (block_threads() + 31) / 32;
  if (own_grid() != 0) {
    const ChildRecords& records = own_node().records;
    return own_block() < records.traced_blocks ? records.first_warp + own_block() * warps + own_thread() / 32
                                               : kNoSlot;
  }
  const U32 slot = own_slot();
  const bool is_sampled =
      slot != kNoSlot && (slot - settings.focus) * settings.spread <= settings.highest_rank;
  return is_sampled ? slot * warps + own_thread() / 32 : kNoSlot;
}

// Ends the thread if the launch is out of time. Line 0 stands for the kernel's start.
PROBE void warpglass_end_if_late(U32 line) {
  Status& status = *warpglass_settings.status;
  if (fresh(status.out_of_time) == 0) {
    const U64 now = now_ns() | 1U;
    U64 started = fresh(status.started_ns);
    if (started == 0) started = atomicCAS(&status.started_ns, 0, now);
    if (started == 0 || static_cast<I64>(now - started) <= warpglass_settings.time_limit_ns) return;
    atomicExch(&status.out_of_time, 1);
  }
  if (line != 0) note_fault(FaultKind::Timeout, line, kNowhere, 0);
  end_thread();
}

PROBE void warpglass_watch(U32 line) {
  const U64 started = global(warpglass_settings.status)->started_ns;
  if (static_cast<I64>(now_ns() - started) > warpglass_settings.time_limit_ns) warpglass_end_if_late(line);
}

PROBE void warpglass_bad_access(U32 site, U32 region, I64 offset) {
  note_fault(FaultKind::Access, site, region, offset);
}

// The region that a generic address lies in, or was meant for.
PROBE U32 warpglass_locate(U64 address) {
  constexpr U64 kNullPage = 1U << 16U;
  if (__isLocal(reinterpret_cast<void*>(address))) return kAnywhere;
  if (__isShared(reinterpret_cast<void*>(address))) return warpglass_settings.unknown_region;
  if (address < kNullPage) return kNowhere;
  U32 nearest = warpglass_settings.unknown_region;
  U64 least_distance = kBufferMargin;
#pragma unroll 1
  for (U32 i = kFirstBuffer; i < warpglass_settings.region_count; ++i) {
    const Region& region = warpglass_regions[i];
    const U64 offset = address - region.start;
    if (offset < region.bytes) return region.log_number == kUntraced ? kAnywhere : i;
    const U64 distance = address < region.start ? region.start - address : offset - region.bytes;
    // Only a buffer has room around it, so what lies near a variable may be memory that is not listed.
    const bool may_be_meant =
        i < warpglass_settings.end_of_buffers ||
        (warpglass_settings.unknown_region == kNowhere && region.log_number != kUntraced);
    if (distance < least_distance && may_be_meant) {
      least_distance = distance;
      nearest = i;
    }
  }
  return nearest;
}

// A failed assertion, a trap or a bad free would poison the context.
PROBE void warpglass_stop(U32 kind, U32 line, U64 text) {
  const U32 region = warpglass_locate(text);
  note_fault(static_cast<FaultKind>(kind), line, region, text - warpglass_regions[region].start);
  end_thread();
}

PROBE void warpglass_mark(U32 slot, U32 site, U32 lanes, U32 how, U32 value) {
  U32 detail = 0;
  if (static_cast<Detail>(how) == Detail::Ballot) {
    detail = __ballot_sync(lanes, value != 0);
  } else if (static_cast<Detail>(how) == Detail::UnlikeTheFirst) {
    detail = __ballot_sync(lanes, value != __shfl_sync(lanes, value, __ffs(lanes) - 1));
  } else if (static_cast<Detail>(how) == Detail::Own) {
    for (U32 rest = lanes; rest != 0;) {
      detail = __shfl_sync(lanes, value, __ffs(rest) - 1);
      const U32 alike = __ballot_sync(lanes, value == detail);
      if (value == detail) add_event(slot, site, alike, detail, kNoLogRegion, 0);
      rest &= ~alike;
    }
    return;
  }
  add_event(slot, site, lanes, detail, kNoLogRegion, 0);
}

// `shape` is a lane's bytes, plus 256 times its words of value. In a block that is not traced, only the lanes
// that were held back call this.
PROBE void warpglass_access(U32 slot, U32 site, U32 callers, U32 shape, U32 is_bad, U32 region, U64 start,
                            I64 offset, Values values) {
  if (is_bad != 0 && warpglass_settings.notes_faults != 0) warpglass_bad_access(site, region, offset);
  if (slot == kNoSlot) return;
  const U32 bytes = shape % 256;
  const U32 value_words = shape / 256;
  U32 word = warpglass_regions[region].log_start + static_cast<U32>(offset);
  // An address that was aligned by hand, in an array that the log places differently, is left out.
  const U32 lanes = __ballot_sync(callers, is_bad != 0 || (region != kAnywhere && (word & (bytes - 1)) == 0));
  const U32 held_back = __ballot_sync(callers, is_bad != 0);
  if ((lanes >> own_lane() & 1U) != 0) {
    const U32 aiming = __ffs(held_back != 0 ? held_back : lanes) - 1;
    const U32 aim = __shfl_sync(lanes, region, aiming);
    const I64 stray = static_cast<I64>(start - __shfl_sync(lanes, start, aiming)) + offset;
    if (is_bad != 0) word = static_cast<U32>(max(min(stray, I64{0x7FFFFFFF}), -I64{0x80000000}));
    const U32 count = __popc(lanes);
    const U32 data =
        add_event(slot, site, lanes, held_back, warpglass_regions[aim].log_number, count * (1 + value_words));
    if (data != kNoSlot) {
      const U32 rank = __popc(lanes & ((1U << own_lane()) - 1));
      U32* words = global(warpglass_settings.words) + data;
      words[rank] = word;
      const U32 kept_bits = bytes < 4 ? (1U << 8 * bytes) - 1 : ~0U;
#pragma unroll
      for (U32 i = 0; i < 4; ++i) {
        if (i < value_words) words[count + rank * value_words + i] = values.words[i] & kept_bits;
      }
    }
  }
}

// These would need the device runtime linked in.
#ifndef WARPGLASS_NO_HEAP
#include "heap_probes.cuh"
#endif
