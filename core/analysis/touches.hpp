#pragma once

#include "core/analysis/tile_map.hpp"
#include "core/analysis/traced_arrays.hpp"

// Who touched what. `arrays` is by region, and so are the results. An atomic both reads and writes.
namespace warpglass {

/// One lane's part in one event.
struct LaneEvent {
  std::uint32_t event = 0;
  std::uint32_t lane = 0;

  bool operator==(const LaneEvent&) const = default;
};

/// How a cell was written. For a tile, the flags say whether that holds of any of its cells.
struct WriteMarks {
  std::uint8_t bytes = 0;  ///< A bit for each of a cell's bytes that was written.
  bool unwritten = true;
  bool rewritten = false;

  void merge(const WriteMarks& other) {
    bytes |= other.bytes;
    unwritten = unwritten || other.unwritten;
    rewritten = rewritten || other.rewritten;
  }
};

/// Accesses that were held back at one place.
struct HeldBackPlace {
  std::int32_t offset = 0;  ///< In bytes from the array's start.
  LaneEvent first;
};

struct ArrayWrites {
  TileMap<WriteMarks> marks;
  std::uint32_t written = 0;  ///< Cells.
  std::uint32_t rewritten = 0;
  std::uint64_t held_back = 0;                  ///< Lanes' accesses, reads too.
  std::vector<HeldBackPlace> held_back_places;  ///< Ascending: those nearest the array, if there are many.
};

/// Over all traced blocks. Shared arrays stay blank.
std::vector<ArrayWrites> global_writes(const AccessLog& log, std::span<const TracedArray> arrays);
/// Each block has shared arrays of its own. Global arrays stay blank.
std::vector<ArrayWrites> shared_writes(const AccessLog& log, std::span<const TracedArray> arrays,
                                       const TracedBlock& block);

inline constexpr std::uint32_t kUntouched = UINT32_MAX;

/// The events at which a cell, or any cell of a tile, was first read and first written.
struct FirstTouches {
  std::uint32_t read = kUntouched;
  std::uint32_t write = kUntouched;

  void merge(const FirstTouches& other) {
    *this = {std::min(read, other.read), std::min(write, other.write)};
  }
};

/// The cells that were read, or written.
struct TouchedCells {
  static constexpr std::size_t kListed = 4;

  std::uint32_t count = 0;
  std::vector<std::uint32_t> first;  ///< Up to `kListed`, as they were touched.
};

struct ArrayFootprint {
  TileMap<FirstTouches> touches;
  TouchedCells reads;
  TouchedCells writes;
};

/// A block's threads from one local ID up to another.
struct ThreadRange {
  std::uint32_t first = 0;
  std::uint32_t end = UINT32_MAX;
};

std::vector<ArrayFootprint> footprint_of(const AccessLog& log, std::span<const TracedArray> arrays,
                                         const TracedBlock& block, ThreadRange threads);

struct CellTouches {
  static constexpr std::size_t kListed = 1000;

  std::uint64_t count = 0;
  std::vector<LaneEvent> first;  ///< Up to `kListed`, in the log's order.
};

struct CellHistory {
  CellTouches reads;  ///< Without atomics, which are among the writes.
  CellTouches writes;
};

/// Of the `bytes` at `address`, among `blocks`.
CellHistory history_of(const AccessLog& log, std::span<const TracedBlock> blocks, std::uint32_t address,
                       std::uint32_t bytes);

}  // namespace warpglass
