#include "core/analysis/warp_steps.hpp"

#include <algorithm>

#include "core/analysis/access_counts.hpp"

namespace warpglass {
namespace {

/// By `MemorySpace`. A generic pointer can send one request's lanes to both.
std::array<bool, 2> spaces_asked(const AccessLog& log, const WarpEvent& event) {
  std::array<bool, 2> asked{};
  const auto note = [&](std::uint32_t address) { asked[static_cast<std::size_t>(space_of(address))] = true; };
  WarpAccess(log, event).for_each_address([&](unsigned, std::uint32_t address) { note(address); });
  if (event.detail != 0) note(event.region == kNoRegion ? kSharedSpan : log.regions[event.region].start);
  return asked;
}

}  // namespace

void WarpSteps::append(const AccessLog& log, std::uint32_t event) {
  const WarpEvent& step = log.events[event];
  const SiteKind kind = log.sites[step.site].kind;
  if (events_.size() % kStepsPerChunk == 0) lanes_by_chunk_.push_back(0);
  lanes_by_chunk_.back() |= step.lanes;
  if (!lanes_.empty())
    for_each_lane(lanes_.back() & ~step.lanes, [&](unsigned lane) { end_by_lane_[lane] = events_.size(); });
  lanes_.push_back(step.lanes);
  events_.push_back(event);

  StepTotals totals = totals_before_.back();
  totals.active_lanes += lane_count(step.lanes);
  if (kind == SiteKind::Branch && diverges(step)) ++totals.splits;
  if (is_barrier(kind)) ++totals.barriers;
  totals_before_.push_back(totals);

  if (!is_access(kind)) return;
  const std::array<bool, 2> asked = spaces_asked(log, step);
  for (std::size_t space = 0; space < asked.size(); ++space) {
    if (asked[space]) requests_[space].push_back(event);
  }
}

StepTotals WarpSteps::totals(std::size_t first, std::size_t end) const {
  const StepTotals& before = totals_before_[first];
  const StepTotals& after = totals_before_[end];
  return {.active_lanes = after.active_lanes - before.active_lanes,
          .splits = after.splits - before.splits,
          .barriers = after.barriers - before.barriers};
}

std::optional<std::size_t> WarpSteps::first_split() const {
  const auto after = std::ranges::upper_bound(totals_before_, 0U, {}, &StepTotals::splits);
  if (after == totals_before_.end()) return {};
  return static_cast<std::size_t>(after - totals_before_.begin()) - 1;
}

std::optional<std::size_t> WarpSteps::next_step_of(LaneMask lanes, std::size_t step) const {
  for (std::size_t next = step + 1; next < lanes_.size();) {
    if ((lanes_[next] & lanes) != 0) return next;
    const std::size_t chunk = next / kStepsPerChunk;
    next = (lanes_by_chunk_[chunk] & lanes) == 0 ? (chunk + 1) * kStepsPerChunk : next + 1;
  }
  return {};
}

LaneMask WarpSteps::unfinished_at(std::size_t step) const {
  LaneMask lanes = step < lanes_.size() ? lanes_.back() : 0;
  for (unsigned lane = 0; lane < kWarpSize; ++lane) {
    if (step < end_by_lane_[lane]) lanes |= 1U << lane;
  }
  return lanes;
}

std::vector<WarpSteps> steps_by_warp(const AccessLog& log, const TracedBlock& block, std::size_t warps) {
  std::vector<WarpSteps> steps(warps);
  for (std::uint32_t i = 0; i < block.event_count; ++i) {
    const std::uint32_t event = block.first_event + i;
    steps.at(log.events[event].warp).append(log, event);
  }
  return steps;
}

LongBlockSteps index_long_blocks(const AccessLog& log, std::size_t warps) {
  constexpr std::uint32_t kMostEventsInFrame = 1U << 15U;
  LongBlockSteps steps;
  for (const TracedBlock& block : log.blocks) {
    if (block.event_count > kMostEventsInFrame) steps[block.number] = steps_by_warp(log, block, warps);
  }
  return steps;
}

std::size_t nearest_position(std::span<const std::uint32_t> events, std::uint32_t event) {
  const auto after = static_cast<std::size_t>(std::ranges::lower_bound(events, event) - events.begin());
  if (after == 0) return 0;
  if (after == events.size()) return after - 1;
  return event - events[after - 1] <= events[after] - event ? after - 1 : after;
}

}  // namespace warpglass
