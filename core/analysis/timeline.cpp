#include "core/analysis/timeline.hpp"

#include <algorithm>
#include <queue>
#include <tuple>
#include <utility>

namespace warpglass {
namespace {

struct PlacedSpan {
  std::uint32_t row = 0;
  std::uint32_t track_in_row = 0;
  BlockSpan span;
};

void sort_by_place(std::vector<PlacedSpan>& spans) {
  const auto place = [](const PlacedSpan& item) {
    return std::tuple(item.row, item.track_in_row, item.span.start, item.span.slot);
  };
  if (!std::ranges::is_sorted(spans, {}, place)) std::ranges::sort(spans, {}, place);
}

/// The tracks of one row, for spans that come in order of their starts.
class RowTracks {
 public:
  std::uint32_t take_first_free(const BlockSpan& span) {
    for (; !busy_.empty() && busy_.top().first <= span.start; busy_.pop()) free_.push(busy_.top().second);
    const std::uint32_t track = free_.empty() ? static_cast<std::uint32_t>(busy_.size()) : free_.top();
    if (!free_.empty()) free_.pop();
    busy_.emplace(span.end, track);
    return track;
  }

 private:
  template <typename Item>
  using LeastFirst = std::priority_queue<Item, std::vector<Item>, std::greater<>>;

  LeastFirst<std::pair<std::uint64_t, std::uint32_t>> busy_;  ///< Until when, and which.
  LeastFirst<std::uint32_t> free_;
};

/// Taken by start, each span goes on its row's first free track, which needs the fewest tracks.
std::vector<PlacedSpan> place_spans(const ThreadLog& log) {
  std::vector<PlacedSpan> spans;
  spans.reserve(log.blocks.size());
  for (std::uint32_t slot = 0; slot < log.blocks.size(); ++slot) {
    spans.push_back(
        {.row = log.has_sms ? threads_of_slot(log, slot).front().sm : slot, .span = span_of(log, slot)});
  }
  sort_by_place(spans);
  RowTracks tracks;
  for (std::uint32_t row = 0; PlacedSpan& item : spans) {
    if (std::exchange(row, item.row) != item.row) tracks = {};
    item.track_in_row = tracks.take_first_free(item.span);
  }
  sort_by_place(spans);
  return spans;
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
  timeline.spans.reserve(log.blocks.size());
  for (std::uint32_t track_in_row = 0; const PlacedSpan& item : place_spans(log)) {
    const bool new_row = timeline.tracks.empty() || timeline.tracks.back().row != item.row;
    if (new_row) ++timeline.row_count;
    if (std::exchange(track_in_row, item.track_in_row) != item.track_in_row || new_row) {
      timeline.tracks.push_back(
          {.row = item.row, .first_span = static_cast<std::uint32_t>(timeline.spans.size())});
    }
    ++timeline.tracks.back().span_count;
    timeline.spans.push_back(item.span);
    timeline.track_of_slot[item.span.slot] = static_cast<std::uint32_t>(timeline.tracks.size() - 1);
    timeline.length = std::max(timeline.length, item.span.end);
  }
  return timeline;
}

}  // namespace warpglass
