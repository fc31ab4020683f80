#include "core/analysis/timeline.hpp"

#include <algorithm>
#include <tuple>

namespace warpglass {
namespace {

struct RowSpan {
  std::uint32_t row = 0;
  BlockSpan span;
};

std::vector<RowSpan> spans_by_row(const ThreadLog& log) {
  std::vector<RowSpan> spans;
  spans.reserve(log.blocks.size());
  for (std::uint32_t slot = 0; slot < log.blocks.size(); ++slot) {
    spans.push_back(
        {.row = log.has_sms ? threads_of_slot(log, slot).front().sm : slot, .span = span_of(log, slot)});
  }
  std::ranges::sort(
      spans, {}, [](const RowSpan& item) { return std::tuple(item.row, item.span.start, item.span.slot); });
  return spans;
}

/// Taken by start, each span goes on the first free track, which needs the fewest tracks.
void append_row(Timeline& timeline, std::span<const RowSpan> row) {
  std::vector<std::vector<BlockSpan>> tracks;
  for (const RowSpan& item : row) {
    const auto free = std::ranges::find_if(
        tracks, [&](const std::vector<BlockSpan>& track) { return track.back().end <= item.span.start; });
    (free == tracks.end() ? tracks.emplace_back() : *free).push_back(item.span);
    timeline.length = std::max(timeline.length, item.span.end);
  }
  for (const std::vector<BlockSpan>& track : tracks) {
    for (const BlockSpan& span : track) {
      timeline.track_of_slot[span.slot] = static_cast<std::uint32_t>(timeline.tracks.size());
    }
    timeline.tracks.push_back({.row = row.front().row,
                               .first_span = static_cast<std::uint32_t>(timeline.spans.size()),
                               .span_count = static_cast<std::uint32_t>(track.size())});
    timeline.spans.insert(timeline.spans.end(), track.begin(), track.end());
  }
  ++timeline.row_count;
}

std::uint64_t count_overtaking(const ThreadLog& log) {
  std::uint64_t count = 0;
  std::uint32_t latest_turn = 0;
  for (const BlockRecord& block : log.blocks) {
    if (block.start_order < latest_turn) ++count;
    latest_turn = std::max(latest_turn, block.start_order);
  }
  return count;
}

}  // namespace

BlockSpan span_of(const ThreadLog& log, std::size_t slot) {
  const BlockRecord& block = log.blocks[slot];
  const std::uint64_t start = log.has_times ? block.start_ns : block.start_order;
  // A block that began and ended within one step of the clock still needs a place on its track.
  return {.start = start, .end = std::max(start + 1, block.end_ns), .slot = static_cast<std::uint32_t>(slot)};
}

Timeline build_timeline(const ThreadLog& log) {
  Timeline timeline{.track_of_slot = std::vector<std::uint32_t>(log.blocks.size()),
                    .overtaking_blocks = count_overtaking(log)};
  const std::vector<RowSpan> spans = spans_by_row(log);
  for (auto first = spans.begin(); first != spans.end();) {
    const auto last =
        std::find_if(first, spans.end(), [&](const RowSpan& item) { return item.row != first->row; });
    append_row(timeline, {first, last});
    first = last;
  }
  return timeline;
}

}  // namespace warpglass
