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
/// The other blocks may be smaller than the first, so a launch that seems up to this much too large is tried
/// whole.
constexpr double kHopefulFactor = 2;
constexpr double kSampleShare = 0.9;
constexpr int kMostAttempts = 4;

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

bool ProbedLaunch::launch(ptx::Probes probes, std::uint64_t highest_rank, double time_limit, Trace& trace) {
  observe_(Stage::Preparing);
  program_ = programs_.load(probes);
  bound_.copy_in(*program_);
  memory_.prepare(*program_, highest_rank, time_limit);
  const LaunchControl control{.timeout_seconds = time_limit + kSimulatorGraceSeconds,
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

/// The focus alone shows how many blocks fit. Where that was too many, fewer are tried.
bool ProbedLaunch::trace_blocks(Trace& trace) {
  const SamplePlan& plan = memory_.plan();
  const double time_limit = std::min(request_.timeout_seconds * kFullShareOfTimeout, kLongestFullSeconds);
  if (!launch(ptx::Probes::Full, 0, time_limit, trace)) return false;
  times_.full_ms = outcome_.kernel_ms;
  BlockSample sample(plan);
  BlockEvents focus = std::move(memory_.traced_blocks().front());
  const double room = plan.room_for(focus.events.size(), focus.words.size());
  sample.add(std::move(focus));

  const auto slots = static_cast<double>(plan.slots());
  double count = room * kHopefulFactor >= slots ? slots : room * kSampleShare;
  for (int attempt = 0; attempt < kMostAttempts && count >= 2 && !memory_.ran_out_of_time(); ++attempt) {
    if (!launch(ptx::Probes::Full, plan.rank_holding(count), time_limit, trace)) return false;
    if (memory_.ran_out_of_time()) break;
    if (memory_.is_full()) {
      count = std::min(count / 2, room * kSampleShare);
      continue;
    }
    times_.full_ms = outcome_.kernel_ms;
    sample = BlockSample(plan);
    for (BlockEvents& block : memory_.traced_blocks()) sample.add(std::move(block));
    break;
  }
  trace.accesses = memory_.access_log(sample);
  return true;
}

void ProbedLaunch::time_blocks(Trace& trace) {
  const bool may_be_endless = memory_.ran_out_of_time();
  if (!launch(may_be_endless ? ptx::Probes::Watch : ptx::Probes::Timeline, 0, request_.timeout_seconds,
              trace))
    return;
  if (auto fault = memory_.fault()) {
    outcome_.findings.push_back(std::move(*fault));
  } else if (memory_.ran_out_of_time()) {
    outcome_.findings.push_back(timeout_finding(request_.timeout_seconds));
  } else if (may_be_endless) {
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
    std::optional<Finding> fault = memory_.fault();
    if (!fault || fault->kind == FindingKind::Timeout)
      fault = barriers_apart(*trace.accesses, request_.launch);
    if (fault) {
      outcome_.findings.push_back(std::move(*fault));
      // Full probes distort the times.
      trace.thread_log = memory_.thread_log(false);
    } else {
      if (!memory_.ran_out_of_time()) output_digest_ = bound_.output_digest();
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
