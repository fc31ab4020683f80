#include "core/analysis/diagnoses/tree_races.hpp"

#include <ranges>
#include <utility>

#include "core/analysis/diagnoses/launch_order.hpp"
#include "core/analysis/grid_trace.hpp"

namespace warpglass::diagnosis {
namespace {

/// How many accesses are sorted by granule at once, which bounds the check's memory.
constexpr std::size_t kStampsAtOnce = std::size_t{1} << 25U;

/// For each global granule that several grids touch, with a write and not with atomics alone, the number of
/// its accesses. Zero for the rest.
std::vector<std::uint32_t> count_suspect_accesses(const AccessLog& log, const Granules& granules) {
  constexpr std::uint32_t kWrite = 1;
  constexpr std::uint32_t kPlain = 2;
  constexpr std::uint32_t kRivals = 4;
  constexpr std::uint32_t kSuspect = kWrite | kPlain | kRivals;
  constexpr std::uint32_t kGridShift = 3;
  // Above those flags is one more than the id of the last grid there.
  std::vector<std::uint32_t> seen(granules.count());
  std::vector<std::uint32_t> counts(granules.count());
  for_each_block(log, [&](Stretch block) {
    const std::uint32_t grid = log.blocks[block.block].grid + 1;
    for_each_access(log, block, [&](std::uint32_t, const WarpAccess& access) {
      const std::uint32_t kind =
          (writes(access.site()) ? kWrite : 0) | (synchronizes(access.site()) ? 0 : kPlain);
      granules.for_each(access, [&](unsigned, std::size_t granule) {
        const std::uint32_t last = seen[granule] >> kGridShift;
        seen[granule] = grid << kGridShift | (seen[granule] & kSuspect) | kind |
                        (last != 0 && last != grid ? kRivals : 0);
        ++counts[granule];
      });
    });
  });
  for (std::size_t granule = 0; granule < counts.size(); ++granule) {
    if (granule < granules.shared_count() || (seen[granule] & kSuspect) != kSuspect) counts[granule] = 0;
  }
  return counts;
}

/// Whether two accesses of different grids are ordered is decided at their grids' common ancestor. So each
/// granule's accesses are folded up the tree, and a few witnesses stand for a whole subtree.
class TreeRaceCheck {
 public:
  TreeRaceCheck(RaceLedger& ledger, const LaunchTree& tree, const AccessLog& log)
      : ledger_(ledger),
        tree_(tree),
        log_(log),
        order_(log),
        ancestry_(tree),
        steps_(launch_steps(tree)),
        queues_(queue_of_each_launch(tree)),
        levels_(tree.launches.back().depth + 1) {
    block_of_event_.reserve(log.events.size());
    for_each_block(log, [&](Stretch block) { block_of_event_.resize(block.end, block.block); });
    if (order_.has_flags()) pass_on_flags();
  }

  /// `starts` has, for each granule from `first` on, where its accesses go among `total`; or `kSkipped`.
  void check(const Granules& granules, std::size_t first, std::vector<std::uint32_t> starts,
             std::size_t total) {
    std::vector<std::uint32_t> stamps(total);
    for (const std::uint32_t id : ancestry_.depth_first()) {
      for_each_access(log_, events_of_grid(id), [&](std::uint32_t event, const WarpAccess& access) {
        granules.for_each(access, [&](unsigned lane, std::size_t granule) {
          if (granule - first < starts.size() && starts[granule - first] != kSkipped)
            stamps[starts[granule - first]++] = stamp_of(event, lane);
        });
      });
    }
    for (std::uint32_t start = 0; const std::uint32_t end : starts) {
      if (end == kSkipped) continue;
      fold(std::span(stamps).subspan(start, end - start), 0);
      start = end;
    }
  }

  static constexpr std::uint32_t kSkipped = UINT32_MAX;

 private:
  using Stamps = std::span<const std::uint32_t>;

  struct Level {
    std::vector<Witness> subtree;
    /// The grid's own latest accesses. If all come before a launch, so do the earlier ones.
    std::vector<Witness> by_block;
    std::vector<Witness> by_thread;
    std::vector<Witness> by_queue;  ///< The children's so far.
  };

  Touch touch_of(std::uint32_t stamp) const {
    return {block_of_event_[stamped_event(stamp)], stamped_event(stamp), stamp % kWarpSize};
  }
  std::uint32_t grid_of(std::uint32_t stamp) const { return log_.blocks[touch_of(stamp).block].grid; }

  /// They follow each other, though not in one block.
  Stretch events_of_grid(std::uint32_t id) const {
    const auto blocks = blocks_of_grid(log_, id);
    if (blocks.empty()) return {};
    return {.first = blocks.front().first_event,
            .end = blocks.back().first_event + blocks.back().event_count};
  }

  /// A grid has acquired whatever its launcher had, and a tail launch's release covers all that it waited
  /// for.
  void pass_on_flags() {
    const std::vector<GridLaunch>& all = tree_.launches;
    std::vector<bool> releases(all.size());
    std::vector<std::uint32_t> releasing_tails(all.size());
    const auto is_releasing_tail = [&](std::uint32_t id) {
      return releases[id] && all[id].stream == LaunchStream::Tail;
    };
    for (auto id = static_cast<std::uint32_t>(all.size()); id-- > 1;) {
      if (!releases[id] && !order_.releases_to_grid(events_of_grid(id))) continue;
      releases[id] = releases[all[id].parent] = true;
      if (is_releasing_tail(id)) ++releasing_tails[all[id].parent];
    }
    std::vector<bool> followed(all.size());
    std::vector<bool> acquired(all.size());
    for (std::uint32_t id = 1; id < all.size(); ++id) {
      const std::uint32_t parent = all[id].parent;
      const std::optional<Touch>& step = steps_[id];
      followed[id] = followed[parent] || releasing_tails[parent] > (is_releasing_tail(id) ? 1 : 0);
      acquired[id] = acquired[parent] || !step || order_.has_acquired_from_grid(*step);
    }
    for (std::uint32_t id = 0; id < all.size(); ++id)
      order_.assume(events_of_grid(id), followed[id] || releasing_tails[id] > 0, acquired[id]);
  }

  bool comes_before_launch(Touch touch, std::uint32_t child) const {
    if (const std::optional<Touch>& step = steps_[child]) return order_.precedes(touch, *step);
    // The block's events end before its launch, and a barrier may lie in between.
    return log_.blocks[touch.block].number == tree_.launches[child].parent_block;
  }

  bool conflict(const Witness& a, const Witness& b) const {
    return (a.is_write || b.is_write) && !order_.ordered(a.touch, b.touch);
  }

  static void keep_as(std::vector<Witness>& witnesses, Witness access, std::uint32_t owner) {
    access.owner = owner;
    keep_if_needed(witnesses, access);
  }

  void add_own(Level& level, Stamps own, bool has_children) const {
    for (const std::uint32_t stamp : std::views::reverse(own)) {
      const Touch touch = touch_of(stamp);
      if (ledger_.is_misled(touch)) continue;
      const Witness access = ledger_.witness(touch, 0, order_);
      keep_if_needed(level.subtree, access);
      if (!has_children) continue;
      keep_as(level.by_block, access, touch.block);
      keep_as(level.by_thread, access, thread_of(log_, touch));
    }
  }

  void add_child(Level& level, std::uint32_t child, const Witness& access) {
    keep_if_needed(level.subtree, access);
    if (tree_.launches[child].stream == LaunchStream::Tail) return;
    for (const auto* own : {&level.by_block, &level.by_thread}) {
      for (const Witness& parents : *own) {
        if (conflict(parents, access) && !comes_before_launch(parents.touch, child))
          ledger_.add(parents, access);
      }
    }
    for (const Witness& siblings : level.by_queue) {
      if (siblings.owner != queues_[child] && conflict(siblings, access)) ledger_.add(siblings, access);
    }
    keep_as(level.by_queue, access, queues_[child]);
  }

  /// Checks some accesses, which are in depth-first order, and leaves their witnesses in the level's
  /// `subtree`.
  void fold(Stamps stamps, std::size_t depth) {
    Level& level = levels_[depth];
    for (auto* witnesses : {&level.subtree, &level.by_block, &level.by_thread, &level.by_queue})
      witnesses->clear();
    const auto take_while = [&](auto belongs) {
      const Stamps taken(stamps.begin(), belongs(stamps.back())
                                             ? stamps.end()
                                             : std::ranges::partition_point(stamps, belongs));
      stamps = stamps.subspan(taken.size());
      return taken;
    };
    const std::uint32_t top = ancestry_.common_ancestor(grid_of(stamps.front()), grid_of(stamps.back()));
    const Stamps own(stamps.begin(), std::ranges::find_if(
                                         stamps, [&](std::uint32_t stamp) { return grid_of(stamp) != top; }));
    stamps = stamps.subspan(own.size());
    add_own(level, own, !stamps.empty());
    while (!stamps.empty()) {
      const std::uint32_t child = ancestry_.child_toward(top, grid_of(stamps.front()));
      fold(take_while([&](std::uint32_t stamp) { return ancestry_.is_under(grid_of(stamp), child); }),
           depth + 1);
      for (const Witness& access : levels_[depth + 1].subtree) add_child(level, child, access);
    }
  }

  RaceLedger& ledger_;
  const LaunchTree& tree_;
  const AccessLog& log_;
  ThreadOrder order_;
  Ancestry ancestry_;
  std::vector<std::optional<Touch>> steps_;
  std::vector<std::uint32_t> queues_;
  std::vector<std::uint32_t> block_of_event_;
  std::vector<Level> levels_;
};

}  // namespace

void add_races_between_grids(RaceLedger& ledger, const LaunchTree& tree, const AccessLog& log,
                             const Granules& granules) {
  const std::vector<std::uint32_t> counts = count_suspect_accesses(log, granules);
  std::optional<TreeRaceCheck> checker;
  for (std::size_t granule = 0; granule < counts.size();) {
    const std::size_t first = granule;
    std::vector<std::uint32_t> starts;
    std::size_t total = 0;
    for (; granule < counts.size() && total < kStampsAtOnce; total += counts[granule++])
      starts.push_back(counts[granule] == 0 ? TreeRaceCheck::kSkipped : static_cast<std::uint32_t>(total));
    if (total == 0) return;
    if (!checker) checker.emplace(ledger, tree, log);
    checker->check(granules, first, std::move(starts), total);
  }
}

}  // namespace warpglass::diagnosis
