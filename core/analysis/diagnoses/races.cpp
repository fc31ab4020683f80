#include "core/analysis/diagnoses/races.hpp"

#include <utility>

#include "core/analysis/diagnoses/tree_races.hpp"

namespace warpglass::diagnosis {
namespace {

/// How many granules get the full check at once, which bounds its memory.
constexpr std::size_t kSuspectsAtOnce = std::size_t{1} << 20U;

/// Whose accesses are compared: different threads' between two barriers, or different blocks'.
enum class Rivals : std::uint8_t { Threads, Blocks };

/// The first pass: finds the granules that rivals touch, with a write, and not with atomics alone.
class Screen {
 public:
  Screen(const AccessLog& log, const Granules& granules)
      : log_(log), granules_(granules), last_(granules.count()), seen_(granules.count()) {}

  std::vector<std::size_t> suspects_of_phase(Stretch phase) {
    std::vector<std::size_t> suspects;
    const std::uint32_t block_start = stamp_of(log_.blocks[phase.block].first_event);
    for_each_part(log_, phase, &WarpEvent::warp, [&](Stretch warp) {
      const Starts starts{grid_start_, block_start, stamp_of(phase.first), stamp_of(warp.first)};
      for_each_access(log_, warp, [&](std::uint32_t event, const WarpAccess& access) {
        const unsigned kind =
            (writes(access.site()) ? kWrite : 0) | (synchronizes(access.site()) ? 0 : kPlain);
        granules_.for_each(access, [&](unsigned lane, std::size_t granule) {
          if (becomes_suspect(granule, stamp_of(event, lane), kind, starts)) suspects.push_back(granule);
        });
      });
    });
    return suspects;
  }

  /// Once every phase of a grid has been screened. The next grid starts afresh.
  std::vector<std::size_t> finish_grid(Stretch last_block) {
    grid_start_ = stamp_of(last_block.end);
    return std::exchange(suspects_of_grid_, {});
  }

 private:
  // `seen_` holds these for the phase, and above them for the whole grid.
  static constexpr unsigned kWrite = 1;
  static constexpr unsigned kPlain = 2;
  static constexpr unsigned kRivals = 4;
  static constexpr unsigned kSuspect = kWrite | kPlain | kRivals;
  static constexpr unsigned kGridShift = 3;

  struct Starts {
    std::uint32_t grid;
    std::uint32_t block;
    std::uint32_t phase;
    std::uint32_t warp;
  };

  bool becomes_suspect(std::size_t granule, std::uint32_t stamp, unsigned kind, Starts starts) {
    const std::uint32_t last = std::exchange(last_[granule], stamp);
    const unsigned before = last < starts.grid ? 0U : unsigned{seen_[granule]};
    unsigned after = before | kind | kind << kGridShift;
    if (last < starts.phase) {
      const bool other_block = last >= starts.grid && last < starts.block;
      after = (after & ~kSuspect) | kind | (other_block ? kRivals << kGridShift : 0);
    } else if (last < starts.warp || last % kWarpSize != stamp % kWarpSize) {
      after |= kRivals;
    }
    seen_[granule] = static_cast<Seen>(after);
    if (after >> kGridShift == kSuspect && before >> kGridShift != kSuspect &&
        granule >= granules_.shared_count())
      suspects_of_grid_.push_back(granule);
    return (after & kSuspect) == kSuspect && (before & kSuspect) != kSuspect;
  }

  /// Not a character type, a store to which would make the compiler reload everything else.
  enum Seen : std::uint8_t {};

  const AccessLog& log_;
  const Granules& granules_;
  std::vector<std::uint32_t> last_;
  std::vector<Seen> seen_;
  std::uint32_t grid_start_ = stamp_of(0);
  std::vector<std::size_t> suspects_of_grid_;
};

/// The second pass: compares the accesses to suspect granules.
class RaceCheck {
 public:
  RaceCheck(RaceLedger& ledger, const AccessLog& log, const Granules& granules)
      : ledger_(ledger), log_(log), order_(log), granules_(granules), history_of_(granules.count()) {}

  void check(std::span<const std::size_t> suspects, Rivals rivals, std::span<const Stretch> stretches) {
    if (histories_.size() < suspects.size()) histories_.resize(suspects.size());
    for (std::uint32_t i = 0; i < suspects.size(); ++i) {
      history_of_[suspects[i]] = i + 1;
      histories_[i].any.clear();
      histories_[i].latest.clear();
    }
    for (const Stretch stretch : stretches) {
      for_each_access(log_, stretch, [&](std::uint32_t event, const WarpAccess& access) {
        granules_.for_each(access, [&](unsigned lane, std::size_t granule) {
          if (const std::uint32_t history = history_of_[granule]; history != 0)
            visit(histories_[history - 1], {stretch.block, event, lane}, rivals);
        });
      });
    }
    for (const std::size_t granule : suspects) history_of_[granule] = 0;
  }

 private:
  struct History {
    std::vector<Witness> any;
    /// Each lane's latest in the current warp, since a `__syncwarp` may order all earlier ones.
    std::vector<Witness> latest;
  };

  void visit(History& history, Touch touch, Rivals rivals) {
    if (ledger_.is_misled(touch)) return;
    const WarpEvent& event = log_.events[touch.event];
    const Witness access =
        ledger_.witness(touch, rivals == Rivals::Blocks ? touch.block : thread_of(log_, touch), order_);
    for (const Witness& earlier : history.any) compare(earlier, access);
    keep_if_needed(history.any, access);
    if (rivals == Rivals::Blocks || !order_.has_warp_barriers()) return;

    if (!history.latest.empty() && history.latest.front().owner / kWarpSize != event.warp)
      history.latest.clear();
    Witness* own = nullptr;
    for (Witness& earlier : history.latest) {
      compare(earlier, access);
      if (earlier.owner == access.owner && earlier.role == access.role) own = &earlier;
    }
    (own != nullptr ? *own : history.latest.emplace_back()) = access;
  }

  void compare(const Witness& a, const Witness& b) {
    if (a.owner == b.owner || (!a.is_write && !b.is_write) || order_.ordered(a.touch, b.touch)) return;
    ledger_.add(a, b);
  }

  RaceLedger& ledger_;
  const AccessLog& log_;
  ThreadOrder order_;
  const Granules& granules_;
  std::vector<std::uint32_t> history_of_;  ///< By granule: one more than a position in `histories_`.
  std::vector<History> histories_;
};

}  // namespace

std::vector<Race> find_races(const AccessLog& log, const Granules& granules, const LaunchTree* tree) {
  RaceLedger ledger(log);
  Screen screen(log, granules);
  std::optional<RaceCheck> checker;
  const auto check = [&](std::vector<std::size_t> suspects, Rivals rivals,
                         std::span<const Stretch> stretches) {
    if (suspects.empty()) return;
    if (!checker) checker.emplace(ledger, log, granules);
    if (suspects.size() > kSuspectsAtOnce) std::ranges::sort(suspects);
    const std::size_t errors = ledger.error_count();
    // Each batch reads the events again, which is worth it only until one shows an error.
    for (std::span rest(suspects); !rest.empty() && ledger.error_count() == errors;) {
      const std::size_t count = std::min(rest.size(), kSuspectsAtOnce);
      checker->check(rest.first(count), rivals, stretches);
      rest = rest.subspan(count);
    }
  };
  std::vector<Stretch> blocks;
  const auto finish_grid = [&] {
    check(screen.finish_grid(blocks.back()), Rivals::Blocks, blocks);
    blocks.clear();
  };
  for_each_block(log, [&](Stretch block) {
    if (!blocks.empty() && log.blocks[blocks.back().block].grid != log.blocks[block.block].grid)
      finish_grid();
    blocks.push_back(block);
    for_each_part(log, block, &WarpEvent::phase, [&](Stretch phase) {
      check(screen.suspects_of_phase(phase), Rivals::Threads, std::span(&phase, 1));
    });
  });
  if (!blocks.empty()) finish_grid();
  if (tree != nullptr) add_races_between_grids(ledger, *tree, log, granules);
  return ledger.races();
}

}  // namespace warpglass::diagnosis
