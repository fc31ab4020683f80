#include "bench/split_bench.hpp"

#include <algorithm>

#include "core/model/text.hpp"
#include "core/split/measurement.hpp"
#include "core/split/model.hpp"
#include "core/worker/discovery.hpp"

namespace warpglass {
namespace {

constexpr GemmShape kLargeProduct{8192, 8192, 8192};
constexpr double kCommunicationTarget = 0.05;

struct ScalingTarget {
  std::uint32_t devices;
  double speedup;
};
constexpr std::array<ScalingTarget, 3> kScalingTargets{{{2, 1.8}, {4, 3.5}, {8, 6.5}}};

std::string run_line(const SplitReport& report, const SplitRun& run, double baseline_ms) {
  if (!report.mismatch.empty()) throw Error("The split product is wrong. {}", report.mismatch);
  const SplitFigures figures = figures_of(report, run);
  const auto error = model_error(report, run);
  return fmt::format("  {:<9} on {}: {}, {:.2f}x, communication {:.1f}% (data moving {:.0f}%), {}",
                     strategy_name(run.variant.strategy), run.variant.devices, duration_text(run.ms * 1e6),
                     baseline_ms / run.ms, 100 * figures.communication, 100 * figures.transfer,
                     error ? fmt::format("model {:+.0f}%", 100 * *error) : "a device was lost");
}

void time_equal_devices(const std::vector<TeamEntry>& team) {
  fmt::print("Splitting a large product, which takes about two minutes on CPU workers\n");
  SplitMeasurement measurement(local_worker(), {kLargeProduct, team});
  const SplitReport& report = measurement.report();
  // A warm-up, as only the first worker has run so far.
  measurement.run({Strategy::Queue, static_cast<std::uint32_t>(team.size())});
  std::vector<std::pair<SplitRun, double>> runs;
  for (const auto [devices, target] : kScalingTargets) {
    for (const Strategy strategy : kStrategies) {
      if (devices <= team.size() &&
          (strategy == Strategy::EqualRows || devices == kScalingTargets.back().devices))
        runs.emplace_back(measurement.run({strategy, devices}), target);
    }
  }
  // A slow baseline would flatter every run, so it is timed again, and the faster counts.
  const double before_ms = figures_of(report, report.runs.front()).baseline_ms;
  const double after_ms = measurement.run({}).ms;
  const double baseline_ms = std::min(before_ms, after_ms);
  fmt::print("{}³ split over {} ({}); one alone took {} before and {} after\n", kLargeProduct.m,
             split_team_title(report.devices), report.devices.front().name, duration_text(before_ms * 1e6),
             duration_text(after_ms * 1e6));
  for (const auto& [run, target] : runs)
    fmt::print("{}; {}x {}, under {:.0f}% {}\n", run_line(report, run, baseline_ms), target,
               baseline_ms / run.ms >= target ? "met" : "MISSED", 100 * kCommunicationTarget,
               figures_of(report, run).communication < kCommunicationTarget ? "met" : "MISSED");
  if (team.size() < kScalingTargets.back().devices)
    fmt::print("  More than {} were not measured, as there are too few GPUs or cores\n", team.size());
}

void time_gpu_with_cpu(const DeviceSpec& gpu, const DeviceSpec& cpu) {
  SplitMeasurement measurement(local_worker(), {{4096, 4096, 4096}, {{gpu}, {cpu}}});
  const SplitReport& report = measurement.report();
  fmt::print("4096³ split over {} ({} alone) and {} ({} alone), with no target\n", gpu.name,
             duration_text(report.devices[0].alone_ms * 1e6), cpu.name,
             duration_text(report.devices[1].alone_ms * 1e6));
  for (const Strategy strategy : kStrategies) {
    const SplitRun& run = measurement.run({strategy, 2});
    fmt::print("{}\n", run_line(report, run, figures_of(report, run).baseline_ms));
  }
}

}  // namespace

void time_split() {
  const DeviceCatalog catalog = discover_devices(local_worker());
  const DeviceSpec cpu = choose_team(catalog, {}, 1).front().device;
  const std::uint32_t most = kScalingTargets.back().devices;
  std::vector<TeamEntry> gpus;
  for (const DeviceSpec& device : catalog.devices) {
    if (device.api == Api::Cuda && !is_simulator(device) && gpus.size() < most &&
        (gpus.empty() || device.name == gpus.front().device.name))
      gpus.push_back({device});
  }
  if (gpus.size() > 1) time_equal_devices(gpus);
  if (gpus.size() < most) time_equal_devices(choose_team(catalog, {}, std::min(cpu.sm_count, most)));
  if (!gpus.empty()) time_gpu_with_cpu(gpus.front().device, cpu);
}

}  // namespace warpglass
