#include "core/analysis/stepping.hpp"

#include <algorithm>

namespace warpglass {
namespace {

bool is_in_scope(const WarpEvent& event, const StepScope& scope) {
  return !scope.warp || event.warp == *scope.warp;
}

/// Calls `visit(position)` for the scope's events in order, until it returns false.
void walk_scope(const AccessLog& log, const StepScope& scope, auto visit) {
  if (scope.warp && scope.index != nullptr && scope.index->contains(scope.block.number)) {
    for (const std::uint32_t i : scope.index->at(scope.block.number).at(*scope.warp).events()) {
      if (!visit(i)) return;
    }
    return;
  }
  for (std::uint32_t i = scope.block.first_event, end = i + scope.block.event_count; i < end; ++i) {
    if (is_in_scope(log.events[i], scope) && !visit(i)) return;
  }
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
  if (unit == StepUnit::Line || unit == StepUnit::Step) return true;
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
  walk_scope(log, scope, [&](std::uint32_t i) {
    const WarpEvent& event = log.events[i];
    last = i;
    if (!is_stop(log, event, unit, scope)) return true;
    if (!stops.empty() && extends_stop(log, log.events[stops.back()], event, unit)) stops.pop_back();
    stops.push_back(i);
    return true;
  });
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
  std::optional<std::uint32_t> found;
  walk_scope(log, scope, [&](std::uint32_t i) {
    const bool is_later = !after || i > *after;
    if ((found && !is_later) || !wanted(log.events[i])) return true;
    found = i;
    return !is_later;
  });
  return found;
}

std::optional<std::uint32_t> matching_event(const AccessLog& log, std::uint32_t event,
                                            const TracedBlock& block, std::uint32_t warp,
                                            const LongBlockSteps* index) {
  const WarpEvent& model = log.events[event];
  std::uint32_t passes = 0;
  walk_scope(log, {.block = block_of_event(log, event), .warp = model.warp, .index = index},
             [&](std::uint32_t i) {
               if (log.events[i].site == model.site) ++passes;
               return i < event;
             });
  std::optional<std::uint32_t> at_site;
  std::optional<std::uint32_t> in_phase;
  walk_scope(log, {.block = block, .warp = warp, .index = index}, [&](std::uint32_t i) {
    const WarpEvent& candidate = log.events[i];
    if (candidate.phase > model.phase) return true;
    in_phase = i;
    if (candidate.site != model.site) return true;
    at_site = i;
    return --passes > 0;
  });
  return at_site && log.events[*at_site].phase == model.phase ? at_site : in_phase;
}

std::uint64_t nearest_traced_block(const AccessLog& log, std::uint64_t number) {
  const auto distance = [&](const TracedBlock& block) {
    return std::max(block.number, number) - std::min(block.number, number);
  };
  return log.blocks.empty() ? number : std::ranges::min(log.blocks, {}, distance).number;
}

}  // namespace warpglass
