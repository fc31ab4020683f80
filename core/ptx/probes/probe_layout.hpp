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

/// Where a child grid's records go.
struct ChildRecords {
  U32 first_block = kNoSlot;
  U32 first_seat = 0;
  U32 first_warp = 0;
  U32 traced_blocks = 0;
};

enum class Outcome : U8 { Ran, Failed, InvalidPointer, OverLimit };
constexpr U32 kKeptParameterWords = 16;

/// One launch of a tree, as its parent and then its own threads fill it in. The root is the first.
struct Node {
  U64 launched_ns = 0;
  U64 inverted_start_ns = 0;
  U64 end_ns = 0;
  U64 sms[4]{};
  U64 stream = 0;
  U64 parent_block = 0;
  U32 parent = 0;
  U32 parent_thread = 0;
  U32 depth = 0;
  U32 kernel = 0;
  U32 line = 0;
  U32 grid[3]{};
  U32 block[3]{};
  U32 shared_bytes = 0;
  U32 error = 0;  ///< For an invalid pointer, its offset among the parameters.
  U32 plan = kNoSlot;
  ChildRecords records;
  U32 parameters[kKeptParameterWords]{};
  Outcome outcome = Outcome::Ran;
  U8 was_submitted = 0;
  U8 cut_short = 0;
};

/// A launch that an earlier run made, under its id in that run's tree.
struct Plan {
  U64 thread = 0;  ///< Its launcher's global ID.
  U64 blocks = 0;
  U64 block_threads = 0;
  U32 first_child = 0;
  U32 child_count = 0;
  ChildRecords records;
  U32 is_claimed = 0;
};

/// In the set of the heap's allocations, where 0 is an entry that was never used.
constexpr U64 kFreedEntry = 1;
constexpr U32 kMostHeapSteps = 4096;

enum class FaultKind : U8 { Access, Assertion, Trap, Free, Timeout };

struct Fault {
  /// Higher for the root, and for an earlier block, place and thread; lower for a timeout than for any other.
  U64 precedence = 0;
  U64 block = 0;
  I64 offset = 0;  ///< From the region's start. For an assertion, that of its text.
  U32 region = 0;
  U32 place = 0;  ///< For an access its site, else its line.
  U32 thread = 0;
  U32 node = 0;
  FaultKind kind = FaultKind::Access;
};
constexpr U32 kFaultRing = 512;

struct Status {
  U64 started_ns = 0;
  U64 highest_precedence = 0;
  U32 fault_count = 0;
  U32 turns = 0;
  U32 out_of_time = 0;
  U32 launches = 0;
  U32 is_over_limit = 0;
  U32 lost_allocation = 0;   ///< The set of the heap's allocations was too full for one.
  Fault faults[kFaultRing];  ///< Each one that took precedence over all before it.
};

/// `warpglass_settings`
struct Settings {
  Status* status = nullptr;
  Block* blocks = nullptr;
  Seat* seats = nullptr;
  WarpLog* warps = nullptr;
  U32* words = nullptr;
  Node* nodes = nullptr;
  Plan* plans = nullptr;
  U64* heap = nullptr;
  U32 heap_entries = 0;  ///< A power of two.
  U32 most_nodes = 0;
  U32 most_depth = 0;
  U32 end_of_buffers = 0;  ///< Among the regions.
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
