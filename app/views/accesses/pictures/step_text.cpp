#include "app/views/accesses/pictures/step_text.hpp"

#include "core/model/text.hpp"

namespace warpglass {
namespace {

std::string_view step_noun(SiteKind kind) {
  switch (kind) {
    case SiteKind::Line: return "the code";
    case SiteKind::Load: return "the load";
    case SiteKind::Store: return "the store";
    case SiteKind::Atomic: return "the atomic";
    case SiteKind::Branch: return "the branch";
    case SiteKind::Barrier:
    case SiteKind::PartialBarrier: return "the barrier";
    case SiteKind::WarpBarrier: return "the warp barrier";
    case SiteKind::Fence: break;
  }
  return "the fence";
}

std::string destination_text(const SelectedWarp& warp, LaneMask lanes, std::size_t step) {
  const std::optional<std::size_t> next = warp.steps.next_step_of(lanes, step);
  if (!next) return warp.block.cut_short != 0 ? "past the end of the trace" : "to the kernel's end";
  const WarpEvent& event = warp.log.events[warp.steps.events()[*next]];
  return fmt::format("to {}, in step {}", place_text(warp.log.sites[event.site]), grouped(*next + 1));
}

std::string side_formula(const SelectedWarp& warp, std::string_view way, LaneMask lanes, std::size_t step) {
  return fmt::format("{} {}: lane{} {}", way, destination_text(warp, lanes, step),
                     lane_count(lanes) == 1 ? "" : "s", lanes_text(lanes));
}

}  // namespace

Explanation explain_warp_step(const SelectedWarp& warp, std::size_t step) {
  const std::size_t steps = warp.steps.events().size();
  const WarpEvent& event = warp.log.events[warp.steps.events()[step]];
  const Site& site = warp.log.sites[event.site];
  const std::string what = fmt::format("{} {} {}", step_noun(site.kind),
                                       site.line == 0 || site.line_is_guess ? "in" : "on", place_text(site));
  const unsigned active = lane_count(event.lanes);
  std::string_view lane_does = has_lane(event.lanes, warp.lane) ? "is active" : "is inactive";
  Explanation explanation;
  if (site.kind == SiteKind::Branch && diverges(event)) {
    if (has_lane(event.lanes, warp.lane)) lane_does = has_lane(event.detail, warp.lane) ? "jumps" : "goes on";
    const unsigned jumping = lane_count(event.detail);
    explanation = {.sentence = fmt::format("The warp splits {} to {} at {}; lane {} {}.", active - jumping,
                                           jumping, what, warp.lane, lane_does),
                   .formulas = {side_formula(warp, "on  ", event.lanes & ~event.detail, step),
                                side_formula(warp, "jump", event.detail, step)}};
  } else {
    explanation = {.sentence = fmt::format("{} {} {}{}; lane {} {}.", counted(active, "lane"),
                                           active == 1 ? "runs" : "run", what,
                                           site.kind == SiteKind::Branch && active > 1 ? ", all one way" : "",
                                           warp.lane, lane_does),
                   .formulas = {fmt::format("this step = {} / 32 = {} active: lane{} {}", active,
                                            percent_text(active, kWarpSize), active == 1 ? "" : "s",
                                            lanes_text(event.lanes))}};
  }
  const std::uint32_t all_active = warp.steps.totals(0, steps).active_lanes;
  explanation.formulas.push_back(fmt::format("all steps = {} / ({} × 32) = {} active", all_active,
                                             counted(steps, "step"),
                                             percent_text(all_active, steps * kWarpSize)));
  return explanation;
}

}  // namespace warpglass
