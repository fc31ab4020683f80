#include "core/analysis/diagnoses/analyses.hpp"
#include "core/analysis/diagnoses/launch_causes.hpp"
#include "core/analysis/diagnoses/races.hpp"

namespace warpglass::diagnosis {
namespace {

/// How many events may lie between the load and the store of one `+=`.
constexpr std::uint32_t kUpdateReach = 32;

/// The store, if this access is half of its thread's reading an element and writing it back.
std::optional<Touch> store_of_update(const AccessLog& log, Touch touch) {
  const WarpEvent& own = log.events[touch.event];
  const SiteKind kind = site_of(log, touch).kind;
  if (kind == SiteKind::Atomic) return {};
  const bool is_load = kind == SiteKind::Load;
  const TracedBlock& block = log.blocks[touch.block];
  for (std::uint32_t step = 1; step <= kUpdateReach; ++step) {
    const Touch other{touch.block, is_load ? touch.event + step : touch.event - step, touch.lane};
    if (other.event - block.first_event >= block.event_count) break;
    const WarpEvent& event = log.events[other.event];
    if (event.phase != own.phase || event.warp != own.warp) break;
    if (site_of(log, other).kind == (is_load ? SiteKind::Store : SiteKind::Load) &&
        has_lane(access_of(log, other).done(), touch.lane) &&
        address_of(log, other) == address_of(log, touch)) {
      return is_load ? other : touch;
    }
  }
  return {};
}

/// As when each thread means to have an element of its own.
bool lanes_spread_out(const WarpAccess& access) {
  std::vector<std::uint32_t> addresses;
  access.for_each_address([&](unsigned, std::uint32_t address) { addresses.push_back(address); });
  const auto never = [&](auto order) {
    return std::ranges::adjacent_find(addresses, order) == addresses.end();
  };
  return addresses.size() > 1 && (never(std::greater_equal{}) || never(std::less_equal{}));
}

bool lanes_share_one_element(const WarpAccess& access) {
  bool same = lane_count(access.done()) > 1;
  access.for_each_address([&](unsigned, std::uint32_t address) {
    same = same && address == access.address(first_lane(access.done()));
  });
  return same;
}

class RaceReport {
 public:
  RaceReport(const Wording& words, const Race& race)
      : words_(words), log_(words.log), writer_(race.first), other_(race.second), severity_(race.severity) {
    if (!writes(site_of(log_, writer_))) std::swap(writer_, other_);
    const std::optional<Touch> store = store_of_update(log_, writer_);
    if (store && store_of_update(log_, other_)) update_ = store;
  }

  Finding finding() const {
    Finding result = words_.finding(FindingKind::Race, severity_, {other_, writer_});
    result.address = address_of(log_, narrower());
    result.message = sentence(site_of(log_, other_).line, clause());
    result.fix = severity_ == Severity::Note ? "That is harmless if the thread does not use the value: the "
                                               "compiler may have moved the read out of an if. Otherwise: " +
                                                   fix()
                                             : fix();
    return result;
  }

 private:
  bool same_value() const { return severity_ == Severity::Warning; }
  Touch narrower() const {
    return site_of(log_, other_).bytes < site_of(log_, writer_).bytes ? other_ : writer_;
  }
  bool both(SiteKind kind) const {
    return site_of(log_, writer_).kind == kind && site_of(log_, other_).kind == kind;
  }
  bool either(SiteKind kind) const {
    return site_of(log_, writer_).kind == kind || site_of(log_, other_).kind == kind;
  }

  std::string clause() const {
    const Site& write = site_of(log_, writer_);
    const Site& other = site_of(log_, other_);
    const std::string element = words_.element(address_of(log_, narrower()), site_of(log_, narrower()));
    const std::string elsewhere = write.line == other.line ? "" : on_line(write.line);
    if (elsewhere.empty() && (update_ || both(SiteKind::Store))) {
      const std::string pair = words_.threads(writer_, other_);
      if (same_value()) return fmt::format("{} both write the same value to {}", pair, element);
      if (update_)
        return fmt::format("{} both read {} and write it back, so one can undo the other's update", pair,
                           element);
      return fmt::format("{} write different values to {}, and either may be the one that stays", pair,
                         element);
    }
    return fmt::format("{} {} {}, which {} {}{}{}, and nothing says which comes first", words_.thread(other_),
                       verb_of(other), element, words_.thread(writer_), verb_of(write), elsewhere,
                       same_value() ? " with the same value" : "");
  }

  std::string fix() const {
    if (update_ || both(SiteKind::Store)) {
      std::string cause = ignored_axis_fix(words_, words_.name(writer_), words_.name(other_));
      const bool one_element = !lanes_spread_out(access_of(log_, writer_)) && writer_.block != other_.block;
      if (!cause.empty() && !(update_ && one_element)) return cause;
    }
    // In `if (v > *max) *max = v`, the other thread may have read and not written. No barrier mends that.
    const bool is_contended =
        store_of_update(log_, writer_) && lanes_share_one_element(access_of(log_, writer_));
    if (is_contended || (update_ && !lanes_spread_out(access_of(log_, *update_)))) {
      const bool may_lock = std::ranges::count(log_.sites, SiteKind::Atomic, &Site::kind) > 0;
      return fmt::format("Make the update one atomic step, such as {} for += or {} for a maximum.{}",
                         words_.in_language("atomicAdd()", "atomic_add()"),
                         words_.in_language("atomicMax()", "atomic_max()"),
                         may_lock ? " Inside a lock, put a fence before the unlock." : "");
    }
    const bool one_line = site_of(log_, writer_).line == site_of(log_, other_).line;
    if (one_line && (both(SiteKind::Store) || (update_ && writer_.block != other_.block))) {
      const bool spreads = writer_.block != other_.block && lanes_spread_out(access_of(log_, writer_));
      if (std::string cause = mixed_axes_fix(words_); spreads && !cause.empty()) return cause;
      if (same_value())
        return "The result is the same either way, but one thread is enough. Check the index.";
      return "Check the index: each thread needs an element of its own, as with block number × block size + "
             "thread number. If they are meant to share it, use an atomic.";
    }
    if (writer_.block != other_.block) return grid_fix();
    const bool blocks_may_share =
        space_of(address_of(log_, writer_)) == MemorySpace::Global && volume(words_.launch.grid) > 1;
    return barrier_fix(one_line) +
           (blocks_may_share ? " If other blocks read these elements too, write to a second buffer instead."
                             : "");
  }

  std::string grid_fix() const {
    if (either(SiteKind::Atomic)) {
      return "Blocks run in any order. Set the value before the launch, and read the result after it or in a "
             "second kernel.";
    }
    return fmt::format(
        "Blocks run in any order, and {} does not hold other blocks. Write to a second buffer, or split the "
        "work "
        "into two kernels. A flag between blocks needs {} before it is set.",
        words_.barrier(), words_.in_language("__threadfence()", "mem_fence()"));
  }

  std::string barrier_fix(bool one_line) const {
    const Site& write = site_of(log_, writer_);
    const Site& other = site_of(log_, other_);
    const bool one_warp = log_.events[writer_.event].warp == log_.events[other_.event].warp;
    if (one_warp && write.ordering == Ordering::Volatile) {
      return fmt::format(
          "A warp's lanes need not run in step, and volatile does not make them. Put {} between each read "
          "and "
          "write.",
          words_.in_language("__syncwarp()", "barrier()"));
    }
    if (one_line || write.line == 0 || other.line == 0) {
      return fmt::format(
          "Put {} between the reads and the writes, where every thread reaches it. In a loop, each step "
          "needs one.",
          words_.barrier());
    }
    const auto [low, high] = std::minmax(write.line, other.line);
    if (follows_in_loop()) {
      return fmt::format(
          "Put {} after line {}, so that no thread starts the loop's next turn on line {} early.",
          words_.barrier(), high, low);
    }
    return fmt::format("Put {} between lines {} and {}, where every thread reaches it.", words_.barrier(),
                       low, high);
  }

  /// The lower line comes after the higher one here, so a barrier between them in the text is not what is
  /// missing.
  bool follows_in_loop() const {
    const auto [low, high] = std::minmax(site_of(log_, writer_).line, site_of(log_, other_).line);
    return std::ranges::any_of(log_.sites,
                               [&, from = low, to = high](const Site& site) {
                                 return site.kind == SiteKind::Barrier && site.line > from && site.line < to;
                               }) &&
           log_.events[writer_.event].phase > 0;
  }

  const Wording& words_;
  const AccessLog& log_;
  Touch writer_;
  Touch other_;
  Severity severity_;
  std::optional<Touch> update_;  ///< The writer's store, if both threads read the element and write it back.
};

}  // namespace

Findings race_findings(const Wording& words, const Granules& granules) {
  Findings findings;
  for (const Race& race : find_races(words.log, granules))
    findings.push_back(RaceReport(words, race).finding());
  return findings;
}

}  // namespace warpglass::diagnosis
