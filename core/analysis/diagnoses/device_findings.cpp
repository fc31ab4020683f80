#include "core/analysis/diagnoses/analyses.hpp"
#include "core/analysis/grid_trace.hpp"

namespace warpglass::diagnosis {
namespace {

std::string_view usual_fix(FindingKind kind) {
  switch (kind) {
    case FindingKind::OutOfBounds: return "Check how the index is computed, and guard it, as in if (i < n).";
    case FindingKind::Misaligned:
      return "An access must start at a multiple of its size. Cast to the wider type only at such an "
             "element, "
             "or take the values one by one.";
    case FindingKind::Timeout:
      return "Check that every thread can end its loop. If the kernel is only slow, raise the time limit or "
             "make the launch smaller.";
    case FindingKind::DivergentBarrier:
      return "Every thread must reach the same barrier. Move it out of the branch or loop, and guard only "
             "the "
             "work around it.";
    case FindingKind::AssertionFailed: return "Step through this thread to see where its values come from.";
    case FindingKind::StackOverflow: return "Check that the recursion ends, or turn it into a loop.";
    default: return "";
  }
}

/// The last step of the finding's thread on its line, or else anywhere.
std::optional<Touch> last_step(const Wording& words, const Finding& finding) {
  if (finding.threads.empty()) return {};
  const ThreadName& name = finding.threads.front();
  const LaunchConfig& launch = shape_of_grid(words.trace, name.launch);
  const auto blocks =
      std::ranges::equal_range(blocks_of_grid(words.log, name.launch), linear_index(name.block, launch.grid),
                               {}, &TracedBlock::number);
  if (blocks.empty()) return {};
  const TracedBlock* block = &blocks.front();
  const std::uint64_t thread = linear_index(name.thread, launch.block);
  const auto lane = static_cast<std::uint32_t>(thread % kWarpSize);
  std::optional<Touch> last;
  for (std::uint32_t index = block->first_event + block->event_count; index-- > block->first_event;) {
    const WarpEvent& event = words.log.events[index];
    if (event.warp != thread / kWarpSize || !has_lane(event.lanes, lane)) continue;
    if (words.log.sites[event.site].line == finding.line) return touch_at(words.log, index, lane);
    if (!last) last = touch_at(words.log, index, lane);
  }
  return last;
}

bool polls_on(const AccessLog& log, std::optional<std::uint32_t> line) {
  return std::ranges::any_of(log.sites, [&](const Site& site) {
    return site.line == line && reads(site) && site.ordering == Ordering::Synchronizing;
  });
}

void point_into_log(Finding& finding, const Wording& words) {
  const bool has_its_log = !finding.launch || words.tree != nullptr;
  if (const auto step = last_step(words, finding); step && !finding.event && has_its_log) {
    finding.event = step->event;
    if (!finding.launch && words.grid_of(*step) != 0) finding.launch = words.grid_of(*step);
  }
  if (finding.kind == FindingKind::Timeout && finding.fix.empty() && polls_on(words.log, finding.line)) {
    finding.fix =
        "The loop may wait for a value that no running thread writes. Check who sets it: a block cannot "
        "count "
        "on another block having started.";
  }
}

}  // namespace

Findings device_findings(const Trace& trace) {
  std::optional<Wording> words;
  if (trace.accesses) words.emplace(trace);
  Findings findings = words ? bad_accesses(*words) : Findings{};
  const auto from_log = static_cast<std::ptrdiff_t>(findings.size());
  for (Finding finding : trace.findings) {
    // The log tells of the same access in elements, and with the count of threads.
    const bool is_told = std::any_of(findings.begin(), findings.begin() + from_log, [&](const Finding& told) {
      return told.kind == finding.kind && (told.line == finding.line || !finding.line);
    });
    if (is_told) continue;
    if (words) point_into_log(finding, *words);
    findings.push_back(std::move(finding));
  }
  for (Finding& finding : findings) {
    if (finding.fix.empty()) finding.fix = usual_fix(finding.kind);
  }
  return findings;
}

}  // namespace warpglass::diagnosis
