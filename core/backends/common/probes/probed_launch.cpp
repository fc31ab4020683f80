#include "core/backends/common/probes/probed_launch.hpp"

#include "core/model/faults.hpp"
#include "core/model/text.hpp"

namespace warpglass {
namespace {

/// The fully probed kernel gets only part of the timeout, since an endless loop then has to use up all of it
/// again under light probes: a kernel that is only slow under probes must not be called endless.
constexpr double kFullShareOfTimeout = 0.25;
constexpr double kLongestFullSeconds = 2;
/// For a simulator that runs probed code, whose probes see a clock that counts instructions.
constexpr double kSimulatorGraceSeconds = 30;
/// Probes make each call's frame larger, and CUDA's stack is 1 KiB.
constexpr std::uint32_t kRecursiveStackBytes = 4096;
/// A kernel whose threads wait for each other makes different events in each run.
constexpr int kMostAttempts = 3;

/// An aligned barrier would have joined the parts of that warp, and a relaxed one does not.
bool has_split_arrival(const AccessLog& log) {
  for (const TracedBlock& block : log.blocks) {
    const WarpEvent* last = nullptr;
    for (const WarpEvent& event : events_of(log, block)) {
      if (!log.sites[event.site].aligned) continue;
      if (last != nullptr && last->warp == event.warp && last->phase == event.phase)
        return last->site == event.site;
      last = &event;
    }
  }
  return false;
}

/// A run with no probes could hang at such barriers.
std::optional<Finding> barriers_apart(const AccessLog& log, const LaunchConfig& launch) {
  for (const TracedBlock& block : log.blocks) {
    const auto thread_of = [&](const WarpEvent& event) {
      return ThreadName{index_at(block.number, launch.grid),
                        index_at(event.warp * kWarpSize + first_lane(event.lanes), launch.block)};
    };
    const WarpEvent* first = nullptr;
    for (const WarpEvent& event : events_of(log, block)) {
      const Site& site = log.sites[event.site];
      if (site.kind != SiteKind::Barrier || !site.aligned || site.line_is_guess || site.line == 0) continue;
      if (first == nullptr || first->phase != event.phase) first = &event;
      const std::uint32_t line = log.sites[first->site].line;
      if (line == site.line) continue;
      const bool is_earlier = line < site.line;
      const ThreadName other = thread_of(is_earlier ? event : *first);
      Finding finding = thread_fault(
          FindingKind::DivergentBarrier, std::min(line, site.line), thread_of(is_earlier ? *first : event),
          launch,
          fmt::format(
              "waits at a barrier while thread {} waits at another barrier on line {}, so they never meet",
              index_text(other.thread, launch.block), std::max(line, site.line)));
      finding.threads.push_back(other);
      return finding;
    }
  }
  return {};
}

}  // namespace

ProbedLaunch::ProbedLaunch(Driver& driver, ProbedPrograms& programs, const KernelPtx& kernel,
                           const LaunchRequest& request, BoundArguments& bound, const StageObserver& observe)
    : programs_(programs),
      pass_(programs.choose(kernel, request)),
      request_(request),
      bound_(bound),
      observe_(observe),
      memory_(driver, pass_, request, bound) {}

bool ProbedLaunch::launch(ptx::Probes probes, const ProbeMemory::Run& run, Trace& trace) {
  observe_(Stage::Preparing);
  program_ = programs_.load(probes);
  bound_.copy_in(*program_);
  memory_.prepare(*program_, run);
  const LaunchControl control{.timeout_seconds = run.time_limit_seconds + kSimulatorGraceSeconds,
                              .stack_bytes = pass_.reach().is_recursive ? kRecursiveStackBytes : 0};
  observe_(Stage::Running);
  outcome_ = program_->launch(request_.kernel, request_.launch, bound_.kernel_arguments(), control);
  observe_(Stage::Collecting);
  if (std::ranges::count(outcome_.findings, Severity::Error, &Finding::severity) > 0) {
    trace.accesses.reset();
    trace.thread_log.reset();
    return false;
  }
  memory_.collect();

  return true;
}

bool ProbedLaunch::launch_fully_probed(bool keeps_barriers, Trace& trace) {
  const double limit = std::min(request_.timeout_seconds * kFullShareOfTimeout, kLongestFullSeconds);
  const ProbeMemory::Run run{.time_limit_seconds = is_slow_ ? limit * kFullShareOfTimeout : limit,
                             .notes_faults = !fault_,
                             .keeps_barriers = keeps_barriers};
  if (!launch(ptx::Probes::Full, run, trace)) return false;
  memory_.warp_logs().collect();
  is_slow_ = is_slow_ || memory_.ran_out_of_time();
  if (auto fault = memory_.fault(); !fault_ && fault && fault->kind != FindingKind::Timeout)
    fault_ = std::move(fault);
  return true;
}

/// First the warps count their events, and then those of the blocks that fit store them.
bool ProbedLaunch::trace_blocks(Trace& trace) {
  WarpLogs& logs = memory_.warp_logs();
  do {
    if (!launch_fully_probed(false, trace)) return false;
  } while (!is_slow_ && logs.count_more());

  bool keeps_barriers = false;
  for (int attempt = 0; attempt < kMostAttempts; ++attempt) {
    logs.share_out();
    if (!launch_fully_probed(keeps_barriers, trace)) return false;
    times_.full_ms = outcome_.kernel_ms;
    trace.accesses = memory_.access_log();
    if (!fault_) fault_ = barriers_apart(*trace.accesses, request_.launch);
    const bool should_keep = !fault_ && has_split_arrival(*trace.accesses);
    if (is_slow_ || (!logs.ran_short() && (keeps_barriers || !should_keep))) break;
    keeps_barriers = keeps_barriers || should_keep;
  }
  return true;
}

void ProbedLaunch::time_blocks(Trace& trace) {
  if (!launch(is_slow_ ? ptx::Probes::Watch : ptx::Probes::Timeline, {request_.timeout_seconds}, trace))
    return;
  if (auto fault = memory_.fault()) {
    outcome_.findings.push_back(std::move(*fault));
  } else if (memory_.ran_out_of_time()) {
    outcome_.findings.push_back(timeout_finding(request_.timeout_seconds));
  } else if (is_slow_) {
    trace.findings.push_back(
        {.kind = FindingKind::Sampled,
         .severity = Severity::Note,
         .message = "The kernel is too slow under probes to have all its accesses checked.",
         .fix = "Use a smaller launch."});
  }
  times_.timeline_ms = outcome_.kernel_ms;
  trace.thread_log = memory_.thread_log(!memory_.ran_out_of_time());
  trace.thread_log->clock_step_ns = programs_.clock_step_ns();
}

ProbedRuns ProbedLaunch::run(Trace& trace) {
  if (trace_blocks(trace)) {
    if (fault_) {
      outcome_.findings.push_back(*fault_);
      // Full probes distort the times.
      trace.thread_log = memory_.thread_log(false);
    } else {
      if (!is_slow_) output_digest_ = bound_.output_digest();
      time_blocks(trace);
    }
  }
  if (std::ranges::count(outcome_.findings, Severity::Error, &Finding::severity) == 0) return times_;
  trace.findings = std::move(outcome_.findings);
  trace.printed = std::move(outcome_.printed);
  if (trace.accesses) {
    bound_.copy_out();
    trace.buffers = bound_.take_buffers();
  }
  return times_;
}

}  // namespace warpglass
