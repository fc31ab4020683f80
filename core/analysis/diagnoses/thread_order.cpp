#include "core/analysis/diagnoses/thread_order.hpp"

#include <algorithm>
#include <map>

namespace warpglass::diagnosis {
namespace {

bool raises_flag(const Site& site) {
  return writes(site) && (synchronizes(site) || site.ordering == Ordering::Volatile);
}

bool reads_flag(const Site& site) {
  return reads(site) && synchronizes(site);
}

bool is_fence(const Site& site) {
  return site.kind == SiteKind::Fence || site.kind == SiteKind::PartialBarrier || site.releases;
}

bool are_atomic_together(const Site& a, const Site& b) {
  return (synchronizes(a) && synchronizes(b)) || (raises_flag(a) && reads_flag(b)) ||
         (reads_flag(a) && raises_flag(b));
}

LaneMask global_lanes(const WarpAccess& access) {
  LaneMask lanes = 0;
  access.for_each_address([&](unsigned lane, std::uint32_t address) {
    if (space_of(address) == MemorySpace::Global) lanes |= 1U << lane;
  });
  return lanes;
}

/// At a warp barrier, what holds for one of the lanes holds for all.
void spread(LaneMask& lanes, const WarpEvent& barrier) {
  if ((lanes & barrier.detail) != 0) lanes |= barrier.detail;
}

/// What lies ahead of a warp's lanes, going backwards through its events.
struct Ahead {
  LaneMask flag = 0;
  LaneMask release = 0;  ///< A fence, and then a flag.

  void step_back(const Site& site, const WarpEvent& event, LaneMask raising) {
    flag |= raising;
    if (site.kind == SiteKind::Fence || site.releases) release |= flag & event.lanes;
    if (site.kind != SiteKind::WarpBarrier) return;
    spread(flag, event);
    spread(release, event);
  }

  /// At a block barrier, what lies ahead of one thread lies ahead of all.
  void join(const Ahead& warp) {
    if (warp.flag != 0) flag = kAllLanes;
    if (warp.release != 0) release = kAllLanes;
  }
};

}  // namespace

ThreadOrder::ThreadOrder(const AccessLog& log) : log_(log) {
  const bool can_release = std::ranges::any_of(log.sites, is_fence);
  if (can_release || std::ranges::any_of(log.sites, reads_flag)) {
    released_.resize(log.events.size());
    acquired_.resize(log.events.size());
    for_each_block(log, [&](Stretch block) {
      if (can_release) mark_releases(block);
      mark_acquires(block);
    });
  }
  if (std::ranges::count(log.sites, SiteKind::WarpBarrier, &Site::kind) == 0) return;
  last_arrival_.resize(log.events.size());
  for_each_block(log, [&](Stretch block) {
    for_each_part(log, block, &WarpEvent::phase, [&](Stretch phase) {
      for_each_part(log, phase, &WarpEvent::warp, [&](Stretch warp) { match_arrivals(warp); });
    });
  });
}

void ThreadOrder::mark_releases(Stretch block) {
  // The release may be in the part that was not traced.
  const LaneMask unknown = log_.blocks[block.block].cut_short != 0 ? kAllLanes : 0;
  const std::uint32_t last_phase = log_.events[block.end - 1].phase;
  Ahead later_phases{unknown, unknown};
  Ahead this_phase = later_phases;
  Ahead in_block;
  Ahead in_grid;
  for (std::uint32_t index = block.end; index-- > block.first;) {
    const WarpEvent& event = log_.events[index];
    const Site& site = log_.sites[event.site];
    const WarpEvent* next = index + 1 < block.end ? &log_.events[index + 1] : nullptr;
    if (next == nullptr || next->phase != event.phase || next->warp != event.warp) {
      this_phase.join(in_grid);
      if (next != nullptr && next->phase != event.phase) later_phases = this_phase;
      in_grid = later_phases;
      in_block = event.phase == last_phase ? Ahead{unknown, unknown} : Ahead{};
    }
    const bool raises = raises_flag(site);
    in_block.step_back(site, event, raises ? event.lanes : 0);
    in_grid.step_back(site, event, raises ? global_lanes(WarpAccess(log_, event)) : 0);
    if (site.kind == SiteKind::PartialBarrier) in_block.release |= event.lanes;
    released_[index] = {in_block.release, in_grid.release};
  }
}

void ThreadOrder::mark_acquires(Stretch block) {
  bool any_acquired = false;
  for_each_part(log_, block, &WarpEvent::phase, [&](Stretch phase) {
    const LaneMask inherited = any_acquired ? kAllLanes : 0;
    for_each_part(log_, phase, &WarpEvent::warp, [&](Stretch warp) {
      Scoped acquired{.grid = inherited};
      for (std::uint32_t index = warp.first; index < warp.end; ++index) {
        acquired_[index] = acquired;
        const WarpEvent& event = log_.events[index];
        const Site& site = log_.sites[event.site];
        if (reads_flag(site)) acquired.grid |= global_lanes(WarpAccess(log_, event));
        if (reads_flag(site) || site.kind == SiteKind::PartialBarrier) acquired.block |= event.lanes;
        if (site.kind != SiteKind::WarpBarrier) continue;
        spread(acquired.block, event);
        spread(acquired.grid, event);
      }
      any_acquired = any_acquired || acquired.grid != 0;
    });
  });
}

void ThreadOrder::match_arrivals(Stretch warp) {
  // A lane's n-th arrival with some mask meets the other lanes' n-th with that mask.
  struct Series {
    std::array<std::uint32_t, kWarpSize> arrivals{};
    std::vector<std::uint32_t> meetings;
  };
  std::map<LaneMask, Series> by_mask;
  std::array<std::uint32_t, kWarpSize> last_meeting{};
  last_meeting.fill(kNone);
  std::uint32_t last = kNone;
  for (std::uint32_t index = warp.first; index < warp.end; ++index) {
    last_arrival_[index] = last;
    const WarpEvent& event = log_.events[index];
    if (log_.sites[event.site].kind != SiteKind::WarpBarrier) continue;
    Series& series = by_mask[event.detail];
    const std::uint32_t turn = series.arrivals[first_lane(event.lanes)];
    if (turn == series.meetings.size()) {
      series.meetings.push_back(static_cast<std::uint32_t>(meetings_.size()));
      meetings_.emplace_back();
    }
    const std::uint32_t meeting = series.meetings[turn];
    LaneClocks& clocks = meetings_[meeting];
    std::uint32_t merged = kNone;
    for_each_lane(event.lanes, [&](unsigned lane) {
      if (last_meeting[lane] != merged && last_meeting[lane] != kNone) {
        merged = last_meeting[lane];
        std::ranges::transform(clocks, meetings_[merged], clocks.begin(), std::ranges::max);
      }
      clocks[lane] = index;
      last_meeting[lane] = meeting;
      series.arrivals[lane] = turn + 1;
    });
    arrivals_.push_back({.lanes = event.lanes, .meeting = meeting, .previous = last});
    last = static_cast<std::uint32_t>(arrivals_.size() - 1);
  }
}

bool ThreadOrder::meets_between(Touch earlier, Touch later) const {
  if (last_arrival_.empty()) return false;
  std::uint32_t arrival = last_arrival_[later.event];
  while (arrival != kNone && !has_lane(arrivals_[arrival].lanes, later.lane))
    arrival = arrivals_[arrival].previous;
  return arrival != kNone && meetings_[arrivals_[arrival].meeting][earlier.lane] > earlier.event;
}

bool ThreadOrder::hands_over(Touch from, Touch to) const {
  const auto scope = from.block == to.block ? &Scoped::block : &Scoped::grid;
  if (!has_lane(acquired_[to.event].*scope, to.lane)) return false;
  if (has_lane(released_[from.event].*scope, from.lane)) return true;
  // A thread that finds itself the last at a counter may reset it.
  return synchronizes(site_of(log_, from)) && site_of(log_, to).kind == SiteKind::Store &&
         space_of(address_of(log_, to)) == MemorySpace::Global;
}

bool ThreadOrder::ordered(Touch a, Touch b) const {
  const WarpEvent& first = log_.events[a.event];
  const WarpEvent& second = log_.events[b.event];
  if (a.block == b.block) {
    if (first.phase != second.phase) return true;
    if (first.warp == second.warp && (a.lane == b.lane || meets_between(a, b) || meets_between(b, a)))
      return true;
  }
  if (are_atomic_together(log_.sites[first.site], log_.sites[second.site])) return true;
  // The log does not say which of two warps ran first, so either may be the one that hands over.
  return !acquired_.empty() && (hands_over(a, b) || hands_over(b, a));
}

bool ThreadOrder::precedes(Touch access, Touch launch) const {
  const WarpEvent& first = log_.events[access.event];
  const WarpEvent& second = log_.events[launch.event];
  if (access.block == launch.block) {
    if (first.phase != second.phase) return first.phase < second.phase;
    if (first.warp == second.warp && access.lane == launch.lane) return access.event < launch.event;
    if (first.warp == second.warp && meets_between(access, launch)) return true;
  }
  return has_flags() && hands_over(access, launch);
}

bool ThreadOrder::releases_to_grid(Stretch events) const {
  return std::any_of(released_.begin() + events.first, released_.begin() + events.end,
                     [](Scoped released) { return released.grid != 0; });
}

void ThreadOrder::assume(Stretch events, bool released, bool acquired) {
  for (std::uint32_t event = events.first; event < events.end; ++event) {
    if (released) released_[event].grid = kAllLanes;
    if (acquired) acquired_[event].grid = kAllLanes;
  }
}

std::uint32_t ThreadOrder::marks(Touch touch) const {
  if (acquired_.empty()) return 0;
  const Scoped released = released_[touch.event];
  const Scoped acquired = acquired_[touch.event];
  std::uint32_t bits = 0;
  for (const LaneMask lanes : {released.block, released.grid, acquired.block, acquired.grid})
    bits = bits << 1U | (lanes >> touch.lane & 1U);
  return bits;
}

}  // namespace warpglass::diagnosis
