#include <map>

#include "core/analysis/diagnoses/analyses.hpp"

namespace warpglass::diagnosis {
namespace {

bool has_sure_line(const Site& site) {
  return site.line != 0 && !site.line_is_guess;
}

/// Follows the barriers of one block at a time. A GPU lets such a block run on, so only the log can tell.
class BarrierCheck {
 public:
  explicit BarrierCheck(const Wording& words) : words_(words), log_(words.log) {}

  void check(Stretch block) {
    shape_ = words_.in_grid_of(block.block).launch.block;
    passed_.assign(warps_per_block(shape_) * kWarpSize, 0);
    barriers_.clear();
    for (std::uint32_t event = block.first; event < block.end; ++event) {
      if (log_.sites[log_.events[event].site].kind == SiteKind::Barrier && !arrive(block.block, event))
        return;
    }
    if (log_.blocks[block.block].cut_short != 0) return;
    passed_.resize(volume(shape_));
    const auto fewest = std::ranges::min_element(passed_);
    if (*fewest < barriers_.size()) check_absent(block, static_cast<std::uint32_t>(fewest - passed_.begin()));
  }

  Findings findings() const {
    Findings all;
    for (const auto& [lines, finding] : by_lines_) all.push_back(finding);
    return all;
  }

 private:
  /// False if these lanes are at another barrier than the rest, after which the counts mean nothing.
  bool arrive(std::uint32_t block, std::uint32_t index) {
    const WarpEvent& event = log_.events[index];
    const Site& site = log_.sites[event.site];
    for (LaneMask lanes = event.lanes; lanes != 0; lanes &= lanes - 1) {
      const Touch touch{block, index, first_lane(lanes)};
      if (thread_of(log_, touch) >= passed_.size()) continue;
      const std::uint32_t turn = passed_[thread_of(log_, touch)]++;
      if (turn == barriers_.size()) barriers_.push_back(touch);
      const Site& first = site_of(log_, barriers_[turn]);
      if (first.line == site.line || !has_sure_line(first) || !has_sure_line(site)) continue;
      if (!first.aligned || !site.aligned) continue;
      const auto [low, high] =
          first.line < site.line ? std::pair{barriers_[turn], touch} : std::pair{touch, barriers_[turn]};
      const std::uint32_t other_line = site_of(log_, high).line;
      report(Severity::Error, low, words_.name(high), other_line,
             fmt::format("while {} waits at another on line {}", words_.thread(high), other_line));
      return false;
    }
    return true;
  }

  /// Some threads passed fewer barriers than others. They returned, or else they went round one.
  void check_absent(Stretch block, std::uint32_t absent) {
    // For each site, the first phase in which a thread passed it on its way to a barrier, and the last of
    // any.
    std::vector<std::uint32_t> first_before_barrier(log_.sites.size(), UINT32_MAX);
    std::vector<std::uint32_t> last_phase(log_.sites.size());
    for (std::uint32_t index = block.first; index < block.end; ++index) {
      const WarpEvent& event = log_.events[index];
      last_phase[event.site] = event.phase;
      if (first_before_barrier[event.site] == UINT32_MAX && lanes_ending(event) != event.lanes)
        first_before_barrier[event.site] = event.phase;
    }
    for (std::uint32_t index = block.first; index < block.end; ++index) {
      const WarpEvent& event = log_.events[index];
      if (event.phase >= barriers_.size() || first_before_barrier[event.site] <= event.phase) continue;
      const LaneMask ending = lanes_ending(event);
      if (ending != 0)
        check_skip({block.block, index, first_lane(ending)}, last_phase[event.site] > event.phase);
    }
    const Touch barrier = barriers_[passed_[absent]];
    if (!site_of(log_, barrier).aligned) return;
    const ThreadName name{words_.name(barrier).block, index_at(absent, shape_), words_.grid_of(barrier)};
    report(Severity::Note, barrier, name, 0,
           fmt::format("that thread {} ends without reaching", index_text(name.thread, shape_)));
  }

  /// `step` is of a thread that will reach no more barriers, in code that no waiting thread has run yet.
  void check_skip(Touch step, bool others_follow) {
    const Touch barrier = barriers_[log_.events[step.event].phase];
    const Site& skipped = site_of(log_, barrier);
    const Site& site = site_of(log_, step);
    if (!skipped.aligned || !has_sure_line(site)) return;
    const bool lies_after = site.line > skipped.line && site.ptx_line > skipped.ptx_line;
    const bool in_shared = is_access(site.kind) && has_lane(access_of(log_, step).done(), step.lane) &&
                           space_of(address_of(log_, step)) == MemorySpace::Shared;
    const bool accesses = is_access(site.kind) && (others_follow || (lies_after && in_shared));
    const bool rejoins = site.kind == SiteKind::Branch && others_follow && lies_after;
    if (!accesses && !rejoins) return;
    const Severity severity = accesses ? Severity::Error : Severity::Warning;
    if (is_reported(severity, skipped.line, 0)) return;
    report(severity, barrier, words_.name(step), 0,
           fmt::format("that thread {} skips, going on to line {}",
                       index_text(words_.name(step).thread, shape_), site.line));
  }

  /// The lanes that reach no barrier after this event.
  LaneMask lanes_ending(const WarpEvent& event) const {
    LaneMask ending = 0;
    for_each_lane(event.lanes, [&](unsigned lane) {
      const std::size_t thread = std::size_t{event.warp} * kWarpSize + lane;
      if (thread < passed_.size() && passed_[thread] == event.phase) ending |= 1U << lane;
    });
    return ending;
  }

  bool is_reported(Severity severity, std::uint32_t line, std::uint32_t other_line) const {
    const auto kept = by_lines_.find({line, other_line});
    return kept != by_lines_.end() && kept->second.severity <= severity;
  }

  void report(Severity severity, Touch waiting, const ThreadName& other, std::uint32_t other_line,
              const std::string& rest) {
    const std::uint32_t line = site_of(log_, waiting).line;
    if (is_reported(severity, line, other_line)) return;
    Finding finding = words_.finding(FindingKind::DivergentBarrier, severity, {waiting});
    finding.threads.push_back(other);
    finding.message = sentence(line, fmt::format("{} waits at a barrier {}", words_.thread(waiting), rest));
    finding.fix =
        severity == Severity::Note
            ? "Today's NVIDIA GPUs do not wait for threads that have ended, but other devices may. To "
              "be safe, keep every thread until the last barrier and guard only its work."
            : fmt::format(
                  "Every thread of a block must reach the same {}. Move it out of the branch or "
                  "loop, and guard only the work around it.",
                  words_.barrier());
    by_lines_[{line, other_line}] = std::move(finding);
  }

  const Wording& words_;
  const AccessLog& log_;
  Dim3 shape_;                         ///< Of the block at hand.
  std::vector<std::uint32_t> passed_;  ///< By thread.
  std::vector<Touch> barriers_;        ///< The first arrival at the block's n-th.
  std::map<std::pair<std::uint32_t, std::uint32_t>, Finding> by_lines_;
};

}  // namespace

Findings divergent_barriers(const Wording& words) {
  if (std::ranges::count(words.log.sites, SiteKind::Barrier, &Site::kind) == 0) return {};
  BarrierCheck barriers(words);
  for_each_block(words.log, [&](Stretch block) { barriers.check(block); });
  return barriers.findings();
}

}  // namespace warpglass::diagnosis
