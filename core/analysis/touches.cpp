#include "core/analysis/touches.hpp"

namespace warpglass {
namespace {

constexpr std::size_t kHeldBackPlacesKept = 64;

/// Finds the cells that accesses cover. Neighbouring lanes mostly stay in one array, so it tries that first.
class CellFinder {
 public:
  CellFinder(const AccessLog& log, std::span<const TracedArray> arrays) : log_(log), arrays_(arrays) {}

  /// Calls `visit(array, cell, bytes)`, with a bit for each of the cell's bytes that is covered.
  void for_each_cell(std::uint32_t address, std::uint32_t bytes, auto visit) {
    if (address - start_ >= size_ && !find(address)) return;
    const std::uint32_t end = std::min(address - start_ + bytes, size_);
    for (std::uint32_t at = address - start_; at < end;) {
      const std::uint32_t cell = at >> shift_;
      const std::uint32_t stop = std::min(end, (cell + 1) << shift_);
      visit(array_, cell, static_cast<std::uint8_t>(((1U << (stop - at)) - 1) << (at - (cell << shift_))));
      at = stop;
    }
  }

 private:
  bool find(std::uint32_t address) {
    const std::optional<std::size_t> region = region_at(log_, address);
    if (!region) return false;
    const TracedArray& array = arrays_[*region];
    array_ = *region;
    start_ = array.region.start;
    shift_ = static_cast<unsigned>(std::countr_zero(array.cell_bytes()));
    size_ = array.region.bytes >> shift_ << shift_;
    return true;
  }

  const AccessLog& log_;
  std::span<const TracedArray> arrays_;
  std::size_t array_ = 0;
  std::uint32_t start_ = 0;
  std::uint32_t size_ = 0;
  unsigned shift_ = 0;
};

void for_each_logged_access(const AccessLog& log, std::span<const TracedBlock> blocks, auto visit) {
  for (const TracedBlock& block : blocks) {
    for (std::uint32_t i = block.first_event, end = i + block.event_count; i < end; ++i) {
      if (is_access(log.sites[log.events[i].site].kind)) visit(i, WarpAccess(log, log.events[i]));
    }
  }
}

void mark_written(ArrayWrites& writes, std::uint32_t cell, std::uint8_t bytes) {
  WriteMarks& marks = writes.marks.cell(cell);
  const bool again = (marks.bytes & bytes) != 0;
  if (marks.unwritten) ++writes.written;
  if (again && !marks.rewritten) ++writes.rewritten;
  marks.merge({.bytes = bytes, .rewritten = again});
  marks.unwritten = false;
}

/// Keeps the places nearest to the array's edges.
void keep_place(std::vector<HeldBackPlace>& places, const HeldBackPlace& place, std::uint32_t array_bytes) {
  const auto at = std::ranges::lower_bound(places, place.offset, {}, &HeldBackPlace::offset);
  if (at != places.end() && at->offset == place.offset) return;
  places.insert(at, place);
  if (places.size() <= kHeldBackPlacesKept) return;
  const bool front_is_further =
      -std::int64_t{places.front().offset} > std::int64_t{places.back().offset} - array_bytes;
  places.erase(places.front().offset < 0 && front_is_further ? places.begin() : std::prev(places.end()));
}

std::vector<ArrayWrites> writes_in(const AccessLog& log, std::span<const TracedArray> arrays,
                                   std::span<const TracedBlock> blocks, MemorySpace space) {
  std::vector<ArrayWrites> all;
  for (const TracedArray& array : arrays) all.push_back({.marks = {array.cell_count(), array.columns()}});
  CellFinder finder(log, arrays);
  for_each_logged_access(log, blocks, [&](std::uint32_t event, const WarpAccess& access) {
    if (const std::size_t region = log.events[event].region;
        region < arrays.size() && space_of(arrays[region].region.start) == space) {
      for_each_lane(access.held_back(), [&](unsigned lane) {
        ++all[region].held_back;
        keep_place(all[region].held_back_places, {access.stray_offset(lane), {event, lane}},
                   arrays[region].region.bytes);
      });
    }
    if (access.site().kind == SiteKind::Load) return;
    access.for_each_address([&](unsigned, std::uint32_t address) {
      if (space_of(address) != space) return;
      finder.for_each_cell(address, access.site().bytes,
                           [&](std::size_t array, std::uint32_t cell, std::uint8_t bytes) {
                             mark_written(all[array], cell, bytes);
                           });
    });
  });
  for (ArrayWrites& writes : all) writes.marks.fold();
  return all;
}

void note_first_touch(std::uint32_t& first, TouchedCells& cells, std::uint32_t cell, std::uint32_t event) {
  if (first != kUntouched) return;
  first = event;
  if (++cells.count <= TouchedCells::kListed) cells.first.push_back(cell);
}

}  // namespace

std::vector<ArrayWrites> global_writes(const AccessLog& log, std::span<const TracedArray> arrays) {
  return writes_in(log, arrays, log.blocks, MemorySpace::Global);
}

std::vector<ArrayWrites> shared_writes(const AccessLog& log, std::span<const TracedArray> arrays,
                                       const TracedBlock& block) {
  return writes_in(log, arrays, {&block, 1}, MemorySpace::Shared);
}

std::vector<ArrayFootprint> footprint_of(const AccessLog& log, std::span<const TracedArray> arrays,
                                         const TracedBlock& block, ThreadRange threads) {
  std::vector<ArrayFootprint> all;
  for (const TracedArray& array : arrays) all.push_back({.touches = {array.cell_count(), array.columns()}});
  CellFinder finder(log, arrays);
  for_each_logged_access(log, {&block, 1}, [&](std::uint32_t event, const WarpAccess& access) {
    const std::uint32_t lane_zero = log.events[event].warp * kWarpSize;
    if (lane_zero >= threads.end || lane_zero + kWarpSize <= threads.first) return;
    const Site& site = access.site();
    const auto touch = [&](std::size_t array, std::uint32_t cell, std::uint8_t) {
      ArrayFootprint& footprint = all[array];
      FirstTouches& first = footprint.touches.cell(cell);
      if (site.kind != SiteKind::Store) note_first_touch(first.read, footprint.reads, cell, event);
      if (site.kind != SiteKind::Load) note_first_touch(first.write, footprint.writes, cell, event);
    };
    access.for_each_address([&](unsigned lane, std::uint32_t address) {
      if (lane_zero + lane >= threads.first && lane_zero + lane < threads.end)
        finder.for_each_cell(address, site.bytes, touch);
    });
  });
  for (ArrayFootprint& footprint : all) footprint.touches.fold();
  return all;
}

CellHistory history_of(const AccessLog& log, std::span<const TracedBlock> blocks, std::uint32_t address,
                       std::uint32_t bytes) {
  CellHistory history;
  for_each_logged_access(log, blocks, [&](std::uint32_t event, const WarpAccess& access) {
    CellTouches& touches = access.site().kind == SiteKind::Load ? history.reads : history.writes;
    access.for_each_address([&](unsigned lane, std::uint32_t start) {
      const bool overlaps = start - address < bytes || address - start < access.site().bytes;
      if (overlaps && ++touches.count <= CellTouches::kListed) touches.first.push_back({event, lane});
    });
  });
  return history;
}

}  // namespace warpglass
