#include "core/analysis/diagnoses/analyses.hpp"
#include "core/analysis/diagnoses/launch_causes.hpp"
#include "core/analysis/diagnoses/launch_order.hpp"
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

std::string fix_for_parent(const Wording& words, Touch parents, std::uint32_t child) {
  const GridLaunch& launch = words.tree->launches[child];
  const std::optional<Touch> step = launch_steps(*words.tree)[child];
  const std::string the_launch = "the launch" + on_line(launch.line);
  const Site& site = site_of(words.log, parents);
  const bool is_own_block = words.log.blocks[parents.block].number == launch.parent_block;
  // Another thread's access is meant to come first if it does so in the code.
  const bool is_earlier = step && site.ptx_line < site_of(words.log, *step).ptx_line &&
                          (!is_own_block || thread_of(words.log, parents) != launch.parent_thread);
  if (is_earlier && !is_own_block) {
    return fmt::format(
        "Only the launching block's work can come before {}. Make it a tail launch, as in "
        "child<<<grid, block, 0, cudaStreamTailLaunch>>>(), which starts once the parent's whole grid has "
        "ended.",
        the_launch);
  }
  if (is_earlier && words.log.events[parents.event].phase == words.log.events[step->event].phase) {
    return fmt::format(
        "Only the launching thread's own work comes before its child. Put __syncthreads() before {}, where "
        "every "
        "thread reaches it, or use a tail launch (cudaStreamTailLaunch).",
        the_launch);
  }
  if (site.kind == SiteKind::Store) {
    return fmt::format(
        "A child may start at any time after its launch. Write before {}, or make that a tail launch "
        "(cudaStreamTailLaunch), which starts once the parent's whole grid has ended.",
        the_launch);
  }
  return "A launch does not wait for its child, and a parent cannot. Move the work that needs the child's "
         "result "
         "into a tail launch, as in next<<<grid, block, 0, cudaStreamTailLaunch>>>(), which starts once the "
         "children are complete.";
}

std::string fix_between_grids(const Wording& words, Touch a, Touch b, bool is_update) {
  const Ancestry ancestry(*words.tree);
  const std::uint32_t top = ancestry.common_ancestor(words.grid_of(a), words.grid_of(b));
  if (words.grid_of(b) == top) std::swap(a, b);
  const std::uint32_t second = ancestry.child_toward(top, words.grid_of(b));
  const std::string_view atomic =
      is_update ? " If only the total matters, use an atomic such as atomicAdd()." : "";
  if (words.grid_of(a) == top) return fix_for_parent(words, a, second).append(atomic);
  const GridLaunch& left = words.tree->launches[ancestry.child_toward(top, words.grid_of(a))];
  const GridLaunch& right = words.tree->launches[second];
  std::string_view cause = "Launches in different streams may run at the same time.";
  if (left.stream == LaunchStream::Default && right.stream == LaunchStream::Default) {
    return fmt::format(
        "Each block has a default stream of its own, so different blocks' children may run at the same time. "
        "Give each child its own part of the data, or let one block make both launches. If one child is "
        "enough, guard the launch, as in "
        "if (blockIdx.x == 0 && threadIdx.x == 0).{}",
        atomic);
  }
  if (left.stream == LaunchStream::FireAndForget || right.stream == LaunchStream::FireAndForget)
    cause = "A fire-and-forget launch may run at the same time as its siblings.";
  return fmt::format(
      "{} Give each child its own part of the data, launch both into one stream, or make the later one a "
      "tail "
      "launch (cudaStreamTailLaunch).{}",
      cause, atomic);
}

class RaceReport {
 public:
  RaceReport(const Wording& words, const Race& race)
      : words_(words.in_grid_of(race.first.block)),
        log_(words.log),
        writer_(race.first),
        other_(race.second),
        severity_(race.severity) {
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

  bool spans_grids() const { return words_.grid_of(writer_) != words_.grid_of(other_); }

  std::string thread(Touch touch) const {
    const bool is_hosts = spans_grids() && words_.grid_of(touch) == 0;
    return words_.thread(touch) + (is_hosts ? " in " + grid_text(words_.trace, 0) : "");
  }

  std::string clause() const {
    const Site& write = site_of(log_, writer_);
    const Site& other = site_of(log_, other_);
    const std::string element = words_.element(address_of(log_, narrower()), site_of(log_, narrower()));
    const std::string elsewhere = write.line == other.line ? "" : on_line(write.line);
    if (elsewhere.empty() && (update_ || both(SiteKind::Store))) {
      const std::string pair = spans_grids() ? fmt::format("{} and {}", thread(writer_), thread(other_))
                                             : words_.threads(writer_, other_);
      if (same_value()) return fmt::format("{} both write the same value to {}", pair, element);
      if (update_)
        return fmt::format("{} both read {} and write it back, so one can undo the other's update", pair,
                           element);
      return fmt::format("{} write different values to {}, and either may be the one that stays", pair,
                         element);
    }
    return fmt::format("{} {} {}, which {} {}{}{}, and nothing says which comes first", thread(other_),
                       verb_of(other), element, thread(writer_), verb_of(write), elsewhere,
                       same_value() ? " with the same value" : "");
  }

  std::string fix() const {
    if (spans_grids()) return fix_between_grids(words_, writer_, other_, update_.has_value());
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

  Wording words_;
  const AccessLog& log_;
  Touch writer_;
  Touch other_;
  Severity severity_;
  std::optional<Touch> update_;  ///< The writer's store, if both threads read the element and write it back.
};

}  // namespace

Findings race_findings(const Wording& words, const Granules& granules) {
  Findings findings;
  for (const Race& race : find_races(words.log, granules, words.tree))
    findings.push_back(RaceReport(words, race).finding());
  return findings;
}

}  // namespace warpglass::diagnosis
