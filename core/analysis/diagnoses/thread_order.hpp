#pragma once

#include "core/analysis/diagnoses/touch.hpp"

namespace warpglass::diagnosis {

constexpr bool synchronizes(const Site& site) {
  return site.kind == SiteKind::Atomic || site.ordering == Ordering::Synchronizing;
}

/// Which accesses a kernel's synchronization keeps apart, whatever order its warps and blocks run in.
class ThreadOrder {
 public:
  explicit ThreadOrder(const AccessLog& log);

  bool ordered(Touch a, Touch b) const;
  /// Whether an access comes before a launch that a thread of its own grid makes.
  bool precedes(Touch access, Touch launch) const;

  /// Accesses of one site with equal marks are ordered alike against those of any other warp.
  std::uint32_t marks(Touch touch) const;
  bool has_warp_barriers() const { return !last_arrival_.empty(); }

  /// Whether the code can release or acquire at all. The next three need that.
  bool has_flags() const { return !acquired_.empty(); }
  bool releases_to_grid(Stretch events) const;
  bool has_acquired_from_grid(Touch touch) const { return has_lane(acquired_[touch.event].grid, touch.lane); }
  /// Takes these events as released to other blocks, or as having acquired from them, by another grid's
  /// doing.
  void assume(Stretch events, bool released, bool acquired);

 private:
  static constexpr std::uint32_t kNone = UINT32_MAX;

  /// Some lanes, for the threads of their own block and for those of others.
  struct Scoped {
    LaneMask block = 0;
    LaneMask grid = 0;
  };
  /// Lanes reaching a `__syncwarp`. Those that meet there may come as several events.
  struct Arrival {
    LaneMask lanes = 0;
    std::uint32_t meeting = 0;
    std::uint32_t previous = kNone;
  };
  /// For each lane, the event before which all that it did is ordered before a meeting.
  using LaneClocks = std::array<std::uint32_t, kWarpSize>;

  void mark_releases(Stretch block);
  void mark_acquires(Stretch block);
  void match_arrivals(Stretch warp);
  bool meets_between(Touch earlier, Touch later) const;
  bool hands_over(Touch from, Touch to) const;

  const AccessLog& log_;
  // By event, or empty if the kernel has nothing of the kind.
  std::vector<Scoped> released_;
  std::vector<Scoped> acquired_;
  std::vector<std::uint32_t> last_arrival_;

  std::vector<Arrival> arrivals_;
  std::vector<LaneClocks> meetings_;
};

}  // namespace warpglass::diagnosis
