#include "core/analysis/diagnoses/races.hpp"

#include <cstring>
#include <map>
#include <tuple>
#include <utility>

#include "core/analysis/diagnoses/thread_order.hpp"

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
      const Starts starts{block_start, stamp_of(phase.first), stamp_of(warp.first)};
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

  /// Once every phase has been screened.
  std::vector<std::size_t> suspects_of_grid() const {
    std::vector<std::size_t> suspects;
    for (std::size_t granule = granules_.shared_count(); granule < seen_.size(); ++granule) {
      if (seen_[granule] >> kGridShift == kSuspect) suspects.push_back(granule);
    }
    return suspects;
  }

 private:
  // `seen_` holds these for the phase, and above them for the whole grid.
  static constexpr unsigned kWrite = 1;
  static constexpr unsigned kPlain = 2;
  static constexpr unsigned kRivals = 4;
  static constexpr unsigned kSuspect = kWrite | kPlain | kRivals;
  static constexpr unsigned kGridShift = 3;

  struct Starts {
    std::uint32_t block;
    std::uint32_t phase;
    std::uint32_t warp;
  };

  bool becomes_suspect(std::size_t granule, std::uint32_t stamp, unsigned kind, Starts starts) {
    const std::uint32_t last = std::exchange(last_[granule], stamp);
    const unsigned before = seen_[granule];
    const unsigned seen = kind | kind << kGridShift;
    if (last < starts.phase) {
      const unsigned rivals = last != 0 && last < starts.block ? kRivals << kGridShift : 0;
      seen_[granule] = static_cast<Seen>((before & ~kSuspect) | seen | rivals);
      return false;
    }
    const bool same_thread = last >= starts.warp && last % kWarpSize == stamp % kWarpSize;
    const unsigned after = before | seen | (same_thread ? 0 : kRivals);
    seen_[granule] = static_cast<Seen>(after);
    return (after & kSuspect) == kSuspect && (before & kSuspect) != kSuspect;
  }

  /// Not a character type, a store to which would make the compiler reload everything else.
  enum Seen : std::uint8_t {};

  const AccessLog& log_;
  const Granules& granules_;
  std::vector<std::uint32_t> last_;
  std::vector<Seen> seen_;
};

/// An earlier access to a granule, kept to be compared with later ones.
struct Witness {
  Touch touch;
  std::uint32_t role = 0;  ///< Equal for the same kind of access on one line, and the same marks.
  std::uint32_t owner = 0;
  bool is_write = false;
  std::uint64_t value = 0;  ///< A digest of what a store wrote.
};

std::uint64_t digest(std::span<const std::byte> bytes) {
  std::uint64_t result = 0;
  for (std::size_t at = 0; at < bytes.size(); at += sizeof result) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[at], std::min(sizeof word, bytes.size() - at));
    result = result * 0x9E3779B97F4A7C15U + word;
  }
  return result;
}

/// A later access needs a witness of another owner, and if possible of another value. Two of each owner, two
/// of each value and five in all give it one whenever any earlier access would.
void keep_if_needed(std::vector<Witness>& witnesses, const Witness& access) {
  unsigned all = 0;
  unsigned of_owner = 0;
  unsigned of_value = 0;
  for (const Witness& kept : witnesses) {
    if (kept.role != access.role) continue;
    if (kept.owner == access.owner && kept.value == access.value) return;
    ++all;
    of_owner += kept.owner == access.owner ? 1 : 0;
    of_value += kept.value == access.value ? 1 : 0;
  }
  if (all < 5 && of_owner < 2 && of_value < 2) witnesses.push_back(access);
}

/// The second pass: compares the accesses to suspect granules.
class RaceCheck {
 public:
  RaceCheck(const AccessLog& log, const Granules& granules) : log_(log), order_(log), granules_(granules) {
    std::map<std::tuple<std::uint32_t, SiteKind, Ordering, std::uint32_t>, std::size_t> roles;
    for (const Site& site : log.sites) {
      const auto role = roles.try_emplace({site.line, site.kind, site.ordering, site.bytes}, roles.size());
      site_roles_.push_back(static_cast<std::uint32_t>(role.first->second));
    }
    history_of_.resize(granules.count());
    for_each_block(log, [&](Stretch block) { note_misled_threads(block); });
  }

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

  std::size_t error_count() const {
    return static_cast<std::size_t>(std::ranges::count_if(
        races_, [](const auto& entry) { return entry.second.severity == Severity::Error; }));
  }

  std::vector<Race> races() const {
    std::vector<Race> races;
    races.reserve(races_.size());
    for (const auto& [lines, race] : races_) races.push_back(race);
    return races;
  }

 private:
  struct History {
    std::vector<Witness> any;
    /// Each lane's latest in the current warp, since a `__syncwarp` may order all earlier ones.
    std::vector<Witness> latest;
  };

  /// A thread that was given zero for a held-back read goes on to do what its kernel never would.
  void note_misled_threads(Stretch block) {
    for_each_access(log_, block, [&](std::uint32_t event, const WarpAccess& access) {
      if (!reads(access.site())) return;
      for_each_lane(access.held_back(), [&](unsigned lane) {
        misled_since_.try_emplace({block.block, thread_of(log_, {block.block, event, lane})}, event);
      });
    });
  }

  bool is_misled(Touch touch) const {
    if (misled_since_.empty()) return false;
    const auto since = misled_since_.find({touch.block, thread_of(log_, touch)});
    return since != misled_since_.end() && since->second < touch.event;
  }

  void visit(History& history, Touch touch, Rivals rivals) {
    if (is_misled(touch)) return;
    const WarpEvent& event = log_.events[touch.event];
    const Site& site = log_.sites[event.site];
    const Witness access{
        .touch = touch,
        .role = site_roles_[event.site] << 4U | order_.marks(touch),
        .owner = rivals == Rivals::Blocks ? touch.block : thread_of(log_, touch),
        .is_write = writes(site),
        .value = site.kind == SiteKind::Store ? digest(access_of(log_, touch).value(touch.lane)) : 0};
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
    const Site& first = site_of(log_, a.touch);
    const Site& second = site_of(log_, b.touch);
    const bool both_store = first.kind == SiteKind::Store && second.kind == SiteKind::Store;
    Race race{a.touch, b.touch};
    if (both_store && first.bytes == second.bytes && a.value == b.value) race.severity = Severity::Warning;
    if (first.ordering == Ordering::Speculative || second.ordering == Ordering::Speculative)
      race.severity = Severity::Note;
    Race& kept = races_.try_emplace(std::minmax(first.line, second.line), race).first->second;
    if (race.severity < kept.severity) kept = race;
  }

  using Pair = std::pair<std::uint32_t, std::uint32_t>;

  const AccessLog& log_;
  ThreadOrder order_;
  const Granules& granules_;
  std::vector<std::uint32_t> site_roles_;
  std::map<Pair, std::uint32_t> misled_since_;  ///< By block and thread.
  std::vector<std::uint32_t> history_of_;       ///< By granule: one more than a position in `histories_`.
  std::vector<History> histories_;
  std::map<Pair, Race> races_;
};

}  // namespace

std::vector<Race> find_races(const AccessLog& log, const Granules& granules) {
  Screen screen(log, granules);
  std::optional<RaceCheck> checker;
  const auto check = [&](std::vector<std::size_t> suspects, Rivals rivals,
                         std::span<const Stretch> stretches) {
    if (suspects.empty()) return;
    if (!checker) checker.emplace(log, granules);
    if (suspects.size() > kSuspectsAtOnce) std::ranges::sort(suspects);
    const std::size_t errors = checker->error_count();
    // Each batch reads the events again, which is worth it only until one shows an error.
    for (std::span rest(suspects); !rest.empty() && checker->error_count() == errors;) {
      const std::size_t count = std::min(rest.size(), kSuspectsAtOnce);
      checker->check(rest.first(count), rivals, stretches);
      rest = rest.subspan(count);
    }
  };
  std::vector<Stretch> blocks;
  for_each_block(log, [&](Stretch block) {
    blocks.push_back(block);
    for_each_part(log, block, &WarpEvent::phase, [&](Stretch phase) {
      check(screen.suspects_of_phase(phase), Rivals::Threads, std::span(&phase, 1));
    });
  });
  check(screen.suspects_of_grid(), Rivals::Blocks, blocks);
  return checker ? checker->races() : std::vector<Race>{};
}

}  // namespace warpglass::diagnosis
