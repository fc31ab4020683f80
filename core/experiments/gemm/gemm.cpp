#include "core/experiments/gemm/gemm.hpp"

#include <fmt/ranges.h>

#include <map>

#include "core/experiments/gemm/contender.hpp"
#include "core/experiments/gemm/host_blas.hpp"
#include "core/experiments/gemm/matrices.hpp"
#include "core/model/text.hpp"
#include "core/system/stopwatch.hpp"

namespace warpglass {
namespace {

/// Half of the shortest display watchdog in common use. A CPU has none, and only its user waits.
constexpr double kLongestGpuLaunchMs = 1000;
constexpr double kLongestCpuLaunchMs = 4000;

constexpr double kUpdateIntervalMs = 50;

std::vector<Rung> named_rungs(std::vector<Rung> ladder, std::span<const std::string> names,
                              std::string_view device_id) {
  std::vector<std::string> known;
  std::ranges::transform(ladder, std::back_inserter(known), &Rung::name);
  for (const std::string& name : names) {
    if (std::ranges::count(known, name) == 0)
      throw Error("There is no kernel \"{}\" for {}. Its kernels are {}.", name, device_id,
                  fmt::join(known, ", "));
  }
  if (!names.empty())
    std::erase_if(ladder, [&](const Rung& rung) { return std::ranges::count(names, rung.name) == 0; });
  return ladder;
}

class LadderRun {
 public:
  LadderRun(Driver& driver, const GemmSettings& settings, const Publisher<GemmReport>& publish)
      : driver_(driver),
        publish_(publish),
        plan_{.warm_up_ms = 200, .budget_ms = 3000, .most_rounds = settings.most_rounds},
        longest_ms_(settings.longest_launch_ms),
        report_{.provenance = is_simulator(driver.device()) ? Provenance::Simulated : Provenance::Measured,
                .device_name = driver.device().name,
                .driver = driver.device().driver,
                .shape = settings.shape} {
    if (auto* source = dynamic_cast<BenchSource*>(&driver)) bench_ = source->bench();

    std::vector<Rung> rungs =
        named_rungs(ladder_for(driver.device(), is_cpu()), settings.kernels, driver.device().id);
    if (settings.own) rungs.push_back(own_rung(driver, *settings.own));
    require_room(settings.shape, std::ranges::min(rungs, {}, &Rung::precision).precision, driver.device(),
                 bench_.get());
    report_.checked = checks_text(settings.shape);
    for (Rung& rung : rungs) enter(std::move(rung), !settings.kernels.empty());
  }

  void run() {
    publish_(report_);
    measure(Precision::Fp32, false);
    measure(Precision::Bf16, false);
    // Apart from the rest, since its threads and copies would disturb their times.
    measure(Precision::Fp32, true);
    for (RungResult& result : report_.results) {
      if (result.state == RungState::Waiting)
        settle(result, RungState::Skipped, "Another kernel's fault stopped the device.");
    }
    publish_(report_);
  }

 private:
  /// By place in the report, those of one precision that have neither failed nor been skipped.
  using Field = std::map<std::size_t, Contender>;

  static void settle(RungResult& result, RungState state, std::string reason) {
    result.state = state;
    result.reason = std::move(reason);
  }

  bool is_cpu() const { return !bench_ || bench_->is_cpu(); }

  /// What the device cannot run is a result only if it was asked for by name.
  void enter(Rung rung, bool named) {
    try {
      if (rung.kind == RungKind::Library && rung.obstacle.empty() && !blas_) blas_ = bench_->open_blas();
      if (rung.kind == RungKind::HostLibrary) host_blas_ = open_host_blas();
    } catch (const Error& problem) {
      rung.obstacle = problem.what();
    }
    if (!rung.obstacle.empty() && !named) {
      if (std::ranges::count(report_.notes, rung.obstacle) == 0) report_.notes.push_back(rung.obstacle);
      return;
    }
    report_.results.push_back({.kernel = rung.name,
                               .precision = rung.precision,
                               .is_reference = rung.kind == RungKind::Library,
                               .on_host = rung.kind == RungKind::HostLibrary,
                               .state = rung.obstacle.empty() ? RungState::Waiting : RungState::Skipped,
                               .reason = rung.obstacle});
    rungs_.push_back(std::move(rung));
  }

  void measure(Precision precision, bool on_host) {
    if (faulted_) return;
    Field field;
    for (std::size_t i = 0; i < rungs_.size(); ++i) {
      const RungResult& result = report_.results[i];
      if (result.precision != precision || result.on_host != on_host || result.state != RungState::Waiting)
        continue;
      try {
        field.try_emplace(i, rungs_[i], driver_, bench_.get(), on_host ? host_blas_.get() : blas_.get());
      } catch (const Error& problem) {
        // One rung that this driver's compiler rejects should not cost the others their run.
        if (rungs_[i].source.is_users) throw;
        settle(report_.results[i], RungState::Skipped, problem.what());
      }
      publish_(report_);
    }
    if (field.empty()) return;
    DeviceMatrices matrices(driver_, report_.shape, precision);
    const double limit_ms =
        longest_ms_.value_or(on_host || is_cpu() ? kLongestCpuLaunchMs : kLongestGpuLaunchMs);
    sift(field, [&](Contender& contender, RungResult&) {
      refuse_if_slow(contender, matrices.operands(), limit_ms);
    });
    // The fractions come last and stay for the timing, since simpler numbers draw less power and so run
    // faster.
    for (const InputKind kind : {InputKind::WholeNumbers, InputKind::Fractions}) {
      if (!field.empty()) verify(field, matrices, kind);
    }
    if (bench_ && !field.empty()) time(field, matrices.operands());
  }

  /// Takes each contender through `step`, and drops those that it rules out.
  void sift(Field& field, const std::function<void(Contender&, RungResult&)>& step) {
    for (auto& [place, contender] : field) {
      if (faulted_) break;
      RungResult& result = report_.results[place];
      try {
        step(contender, result);
      } catch (const RungRefused& refusal) {
        settle(result, RungState::Skipped, refusal.what());
      } catch (const RungFaulted& fault) {
        settle(result, RungState::Failed, fault.what());
        faulted_ = bench_ != nullptr;
      }
      publish_(report_);
    }
    std::erase_if(
        field, [&](const auto& entry) { return faulted_ || !report_.results[entry.first].reason.empty(); });
  }

  /// Doubles the sides up to the full size. Time grows about as the work does, so each step foretells the
  /// next.
  void refuse_if_slow(Contender& contender, const GemmOperands& full, double limit_ms) const {
    const auto capped = [&](std::uint32_t side) {
      return GemmShape{std::min(full.shape.m, side), std::min(full.shape.n, side),
                       std::min(full.shape.k, side)};
    };
    GemmOperands part = full;
    for (std::uint32_t side = 64; capped(side) != full.shape; side *= 2) {
      part.shape = capped(side);
      const double growth = multiply_adds(capped(2 * side)) / multiply_adds(part.shape);
      double ms = contender.try_run(part);
      // A first run can include loading the kernel, or a library compiling one.
      if (ms * growth > limit_ms && (ms < limit_ms || contender.calls_library()))
        ms = std::min(ms, contender.try_run(part));
      publish_(report_);
      if (ms * growth <= limit_ms) continue;
      throw RungRefused("Too slow: going by {} × {} × {}, {} would take about {}, and the limit is {}.",
                        part.shape.m, part.shape.n, part.shape.k, bench_ ? "a launch" : "simulating it",
                        duration_text(ms * 1e6 * multiply_adds(full.shape) / multiply_adds(part.shape)),
                        duration_text(limit_ms * 1e6));
    }
  }

  void verify(Field& field, DeviceMatrices& matrices, InputKind kind) {
    const GemmOperands operands = matrices.operands();
    const GemmProblem problem(operands.shape, operands.precision, kind, std::random_device()());
    matrices.load(problem);
    publish_(report_);
    sift(field, [&](Contender& contender, RungResult& result) {
      matrices.poison_output();
      contender.try_run(operands);
      if (auto mismatch = problem.check(matrices.output())) {
        settle(result, RungState::Failed, std::move(mismatch->message));
        result.error_map = std::move(mismatch->map);
      } else if (kind == InputKind::Fractions) {
        result.state = RungState::Verified;
      }
    });
  }

  void time(Field& field, const GemmOperands& operands) {
    std::vector<TimedRun> runs;
    std::vector<RungResult*> results;
    for (auto& entry : field) {
      runs.emplace_back([&] { return entry.second.time(operands); });
      results.push_back(&report_.results[entry.first]);
    }
    const auto note_throttling = [&] {
      const auto reasons = bench_->throttling();
      if (!reasons || results.front()->on_host) return;
      for (RungResult* result : results) {
        if (!result->throttling) result->throttling.emplace();
        result->throttling->insert(reasons->begin(), reasons->end());
      }
    };
    Stopwatch since_update;
    time_interleaved(runs, plan_, [&](std::size_t which, double ms, bool kept) {
      if (kept) results[which]->samples_ms.push_back(ms);
      if (since_update.elapsed_ms() < kUpdateIntervalMs) return;
      if (kept) note_throttling();
      publish_(report_);
      since_update = {};
    });
    note_throttling();
  }

  Driver& driver_;
  const Publisher<GemmReport>& publish_;
  SamplingPlan plan_;
  std::optional<double> longest_ms_;
  GemmReport report_;
  std::vector<Rung> rungs_;  ///< One for each of the report's results.
  std::unique_ptr<DeviceBench> bench_;
  std::unique_ptr<Blas> blas_;
  std::unique_ptr<Blas> host_blas_;
  bool faulted_ = false;  ///< A real device runs nothing more after a fault.
};

}  // namespace

void GemmLadder::run(Driver& driver, const Settings& settings, const Publisher<Update>& publish) {
  LadderRun(driver, settings, publish).run();
}

}  // namespace warpglass
