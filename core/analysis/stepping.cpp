#include "core/analysis/stepping.hpp"

#include <algorithm>

namespace warpglass {
namespace {

bool is_in_scope(const WarpEvent& event, const StepScope& scope) {
  return !scope.warp || event.warp == *scope.warp;
}

/// A loop on one line goes back in the code, and each pass is a step of its own.
bool continues_line(const AccessLog& log, const WarpEvent& before, const WarpEvent& event) {
  const Site& earlier = log.sites[before.site];
  const Site& site = log.sites[event.site];
  return before.warp == event.warp && before.phase == event.phase && earlier.line == site.line &&
         earlier.ptx_line <= site.ptx_line && before.site != event.site;
}

bool is_stop(const AccessLog& log, const WarpEvent& event, StepUnit unit, const StepScope& scope) {
  const SiteKind kind = log.sites[event.site].kind;
  if (unit == StepUnit::Line) return true;
  if (unit == StepUnit::Access)
    return scope.space ? is_request_to(log, event, *scope.space) : is_access(kind);
  return kind == SiteKind::Barrier || kind == SiteKind::PartialBarrier ||
         (scope.warp && kind == SiteKind::WarpBarrier);
}

/// Whether `event` takes the place of the stop at `before`, as a later part of the same step.
bool extends_stop(const AccessLog& log, const WarpEvent& before, const WarpEvent& event, StepUnit unit) {
  if (unit == StepUnit::Line) return continues_line(log, before, event);
  return unit == StepUnit::Barrier && before.phase == event.phase &&
         log.sites[before.site].kind == SiteKind::Barrier && log.sites[event.site].kind == SiteKind::Barrier;
}

}  // namespace

bool is_request_to(const AccessLog& log, const WarpEvent& event, MemorySpace space) {
  if (!is_access(log.sites[event.site].kind)) return false;
  if (event.region < log.regions.size()) return space_of(log.regions[event.region].start) == space;
  const WarpAccess access(log, event);
  return (access.done() != 0 ? space_of(access.address(first_lane(access.done()))) : MemorySpace::Global) ==
         space;
}

std::vector<std::uint32_t> step_stops(const AccessLog& log, const StepScope& scope, StepUnit unit) {
  std::vector<std::uint32_t> stops;
  std::optional<std::uint32_t> last;
  for (std::uint32_t i = scope.block.first_event, end = i + scope.block.event_count; i < end; ++i) {
    const WarpEvent& event = log.events[i];
    if (!is_in_scope(event, scope)) continue;
    last = i;
    if (!is_stop(log, event, unit, scope)) continue;
    if (!stops.empty() && extends_stop(log, log.events[stops.back()], event, unit)) stops.pop_back();
    stops.push_back(i);
  }
  if (unit == StepUnit::Barrier && last && (stops.empty() || stops.back() != *last)) stops.push_back(*last);
  return stops;
}

std::optional<std::uint32_t> next_stop(std::span<const std::uint32_t> stops,
                                       std::optional<std::uint32_t> event) {
  const auto after = event ? std::ranges::upper_bound(stops, *event) : stops.begin();
  return after == stops.end() ? std::nullopt : std::optional(*after);
}

std::optional<std::uint32_t> previous_stop(std::span<const std::uint32_t> stops,
                                           std::optional<std::uint32_t> event) {
  const auto from = event ? std::ranges::lower_bound(stops, *event) : stops.end();
  return from == stops.begin() ? std::nullopt : std::optional(*std::prev(from));
}

std::optional<std::uint32_t> next_event_where(const AccessLog& log, const StepScope& scope,
                                              std::optional<std::uint32_t> after,
                                              const std::function<bool(const WarpEvent&)>& wanted) {
  const std::uint32_t first = scope.block.first_event;
  const std::uint32_t count = scope.block.event_count;
  const std::uint32_t start = after && *after >= first && *after - first < count ? *after - first + 1 : 0;
  for (std::uint32_t i = start; i < start + count; ++i) {
    const std::uint32_t at = first + (i < count ? i : i - count);
    if (is_in_scope(log.events[at], scope) && wanted(log.events[at])) return at;
  }
  return {};
}

std::optional<std::uint32_t> matching_event(const AccessLog& log, std::uint32_t event,
                                            const TracedBlock& block, std::uint32_t warp) {
  const WarpEvent& model = log.events[event];
  std::uint32_t passes = 0;
  for (std::uint32_t i = block_of_event(log, event).first_event; i <= event; ++i) {
    if (log.events[i].warp == model.warp && log.events[i].site == model.site) ++passes;
  }
  std::optional<std::uint32_t> at_site;
  std::optional<std::uint32_t> in_phase;
  for (std::uint32_t i = block.first_event, end = i + block.event_count; i < end && passes > 0; ++i) {
    const WarpEvent& candidate = log.events[i];
    if (candidate.warp != warp) continue;
    if (candidate.phase <= model.phase) in_phase = i;
    if (candidate.site != model.site || candidate.phase > model.phase) continue;
    at_site = i;
    --passes;
  }
  return at_site && log.events[*at_site].phase == model.phase ? at_site : in_phase;
}

std::uint64_t nearest_traced_block(const AccessLog& log, std::uint64_t number) {
  const auto distance = [&](const TracedBlock& block) {
    return std::max(block.number, number) - std::min(block.number, number);
  };
  return log.blocks.empty() ? number : std::ranges::min(log.blocks, {}, distance).number;
}

}  // namespace warpglass
