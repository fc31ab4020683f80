#include "core/analysis/tree_timeline.hpp"

#include <algorithm>

namespace warpglass {
namespace {

std::array<std::uint64_t, 4> moments_of(const GridLaunch& launch) {
  return {launch.launched, launch.started, launch.ended, launch.completed};
}

/// `reach` holds, for each grain, the grain before which the longest span that starts in it ends.
std::vector<TimeSpan> joined_spans(std::span<const std::uint32_t> reach, std::uint64_t origin,
                                   std::uint64_t grain) {
  std::vector<TimeSpan> spans;
  for (std::size_t at = 0; at < reach.size(); ++at) {
    if (reach[at] == 0) continue;
    const TimeSpan span{origin + at * grain, origin + reach[at] * grain};
    if (spans.empty() || span.start > spans.back().end) spans.push_back(span);
    spans.back().end = std::max(spans.back().end, span.end);
  }
  return spans;
}

}  // namespace

TimeSpan span_of(const GridLaunch& launch, LaunchPhase phase) {
  const auto from_to = [](std::uint64_t start, std::uint64_t end) {
    return TimeSpan{start, std::max(start, end)};
  };
  if (phase == LaunchPhase::Latency) return from_to(launch.launched, launch.started);
  return phase == LaunchPhase::Working ? from_to(launch.started, launch.ended)
                                       : from_to(launch.ended, launch.completed);
}

LaunchPhase phase_at(const GridLaunch& launch, std::uint64_t time) {
  if (time < launch.launched) return LaunchPhase::Unlaunched;
  if (time < launch.started) return LaunchPhase::Latency;
  if (time < launch.ended) return LaunchPhase::Working;
  return time < launch.completed ? LaunchPhase::Waiting : LaunchPhase::Complete;
}

LaunchPhase phase_at(std::span<const GridLaunch> launches, std::uint64_t time) {
  std::array<bool, 5> seen{};
  for (const GridLaunch& launch : launches) seen.at(static_cast<std::size_t>(phase_at(launch, time))) = true;
  for (const LaunchPhase phase :
       {LaunchPhase::Working, LaunchPhase::Latency, LaunchPhase::Waiting, LaunchPhase::Unlaunched}) {
    if (seen.at(static_cast<std::size_t>(phase))) return phase;
  }
  return LaunchPhase::Complete;
}

std::optional<std::uint64_t> next_moment(const LaunchTree& tree, std::uint64_t time) {
  std::optional<std::uint64_t> next;
  for (const GridLaunch& launch : tree.launches) {
    for (const std::uint64_t moment : moments_of(launch)) {
      if (moment > time) next = std::min(next.value_or(moment), moment);
    }
  }
  return next;
}

std::optional<std::uint64_t> previous_moment(const LaunchTree& tree, std::uint64_t time) {
  std::optional<std::uint64_t> previous;
  for (const GridLaunch& launch : tree.launches) {
    for (const std::uint64_t moment : moments_of(launch)) {
      if (moment < time) previous = std::max(previous.value_or(moment), moment);
    }
  }
  return previous;
}

std::array<std::vector<TimeSpan>, 3> shared_spans(std::span<const GridLaunch> launches, TimeSpan view,
                                                  std::uint64_t grain) {
  const std::uint64_t origin = view.start / grain * grain;
  std::array<std::vector<std::uint32_t>, 3> reach;
  reach.fill(std::vector<std::uint32_t>((view.end - origin) / grain + 1));
  for (const GridLaunch& launch : launches) {
    for (std::size_t i = 0; i < kTimedPhases.size(); ++i) {
      const TimeSpan span = span_of(launch, kTimedPhases[i]);
      // Work that is shorter than the clock's step still happened.
      const bool happened =
          span.length() > 0 || (kTimedPhases[i] == LaunchPhase::Working && was_accepted(launch));
      if (!happened || span.end < origin || span.start > view.end) continue;
      const std::uint64_t first = (std::max(span.start, origin) - origin) / grain;
      const std::uint64_t end = divide_rounding_up(std::min(span.end, view.end) - origin, grain);
      reach[i][first] = std::max(reach[i][first], static_cast<std::uint32_t>(std::max(end, first + 1)));
    }
  }
  return {joined_spans(reach[0], origin, grain), joined_spans(reach[1], origin, grain),
          joined_spans(reach[2], origin, grain)};
}

}  // namespace warpglass
