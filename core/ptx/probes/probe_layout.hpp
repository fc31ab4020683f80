#pragma once

// What the probes and the host both read. NVRTC compiles this file too, so it includes nothing.
namespace warpglass::probe {

using U8 = unsigned char;
using U16 = unsigned short;
using U32 = unsigned int;
using U64 = unsigned long long;
using I64 = long long;

/// An entry of `warpglass_regions`. The two special ones come first, and then the launch's buffers.
struct Region {
  U64 start = 0;  ///< A generic address. Zero for shared memory, whose address only the kernel knows.
  U64 bytes = 0;
  U32 log_start = 0;
  U32 log_number = 0;  ///< `kUntraced` for constant memory.
};
constexpr U32 kNowhere = 0;   ///< Holds no byte.
constexpr U32 kAnywhere = 1;  ///< Memory that is neither checked nor traced.
constexpr U32 kFirstBuffer = 2;
constexpr U32 kNoLogRegion = 0xFFFF;
constexpr U32 kUntraced = 0x10000;

/// An address this near to a buffer was meant for it. A GPU's buffers have as much room on each side.
constexpr U64 kBufferMargin = U64{32} << 10U;

constexpr U32 kNoSlot = ~0U;

/// One warp's share of the words. It holds each event as its site, lanes, detail and region, and then its
/// words.
struct WarpLog {
  U32 start = 0;
  U32 room = 0;  ///< In words. With none, the warp only counts.
  U32 most_events = 0;
  U32 stored = 0;  ///< Words.
  U32 words = 0;   ///< That all its events would take.
  U32 events = 0;
  U32 check = 0;  ///< Counts the events again, by atomics.
  U32 unused = 0;
};
constexpr U32 kHeaderWords = 4;
/// A warp stops counting here, so that an endless loop cannot make its counts wrap.
constexpr U32 kMostCountedWords = 1U << 30U;

/// How the lanes' values become an event's `detail`.
enum class Detail : U8 {
  None,
  Ballot,
  UnlikeTheFirst,
  Own  ///< Lanes with different values make different events.
};

struct Block {
  U64 inverted_start_ns = 0;  ///< Inverted, so that zeros are a good start for a maximum.
  U64 end_ns = 0;
  U32 turn = 0;
  U32 cut_short = 0;
};

/// What a thread reports at its start.
struct Seat {
  U32 start_ns = 0;  ///< The low bits.
  U16 sm = 0;
  U8 warp = 0;
  U8 lane = 0;
};

enum class FaultKind : U8 { Access, Assertion, Trap, Timeout };

struct Fault {
  U64 precedence =
      0;  ///< Higher for an earlier block, place and thread; lower for a timeout than for any other.
  U64 block = 0;
  I64 offset = 0;  ///< From the region's start. For an assertion, that of its text.
  U32 region = 0;
  U32 place = 0;  ///< For an access its site, else its line.
  U32 thread = 0;
  FaultKind kind = FaultKind::Access;
};
constexpr U32 kFaultRing = 512;

struct Status {
  U64 started_ns = 0;
  U64 highest_precedence = 0;
  U32 fault_count = 0;
  U32 turns = 0;
  U32 out_of_time = 0;
  Fault faults[kFaultRing];  ///< Each one that took precedence over all before it.
};

/// `warpglass_settings`
struct Settings {
  Status* status = nullptr;
  Block* blocks = nullptr;
  Seat* seats = nullptr;
  WarpLog* warps = nullptr;
  U32* words = nullptr;
  U64 block_stride = 1;
  double inverse_stride = 1;
  U64 focus = 0;
  U64 spread = 0;
  U64 highest_rank = 0;
  I64 time_limit_ns = 0;
  U32 notes_faults = 1;
  U32 keeps_barriers = 0;  ///< Aligned, as the kernel has them.
  U32 region_count = 0;
  U32 unknown_region = kNowhere;  ///< What an address in no known memory counts as.
};

}  // namespace warpglass::probe
