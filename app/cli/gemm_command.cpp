#include <fmt/ranges.h>

#include "app/cli/commands.hpp"
#include "core/experiments/gemm/gemm.hpp"
#include "core/model/text.hpp"
#include "core/source/source_loader.hpp"
#include "core/worker/discovery.hpp"
#include "core/worker/experiment_client.hpp"

namespace warpglass {
namespace {

struct GemmOptions {
  std::string device;
  std::string size;
  std::optional<std::string> kernels;
  std::optional<std::string> kernel_file;
};

GemmSettings gemm_settings(const GemmOptions& options) {
  const auto sides = split(options.size, ',');
  if (sides.size() != 3) throw Error("--size takes M,N,K, such as 1024,1024,1024, not \"{}\".", options.size);
  GemmSettings settings{
      .shape = {parse_count(sides[0], "M"), parse_count(sides[1], "N"), parse_count(sides[2], "K")}};
  if (options.kernels) {
    for (const std::string_view name : split(*options.kernels, ','))
      settings.kernels.emplace_back(trimmed(name));
  }
  if (options.kernel_file) settings.own = load_source(*options.kernel_file);
  return settings;
}

void print_rung(const GemmReport& report, const RungResult& result) {
  fmt::print("{:<19}{:<6}", result.kernel, precision_name(result.precision));
  if (const auto time = timing_of(result)) {
    const auto share = share_of_reference(report, result);
    fmt::print("{:<9}{:>15}{:>9}{:>11.1f}{:>12}\n", "verified", time_and_spread(*time), time->samples,
               gflops(report.shape, time->median_ms), share ? fmt::format("{:.3f}", *share) : "");
  } else if (result.state == RungState::Verified) {
    fmt::print("verified\n");
  } else {
    fmt::print("{:<9}{}\n", result.state == RungState::Failed ? "FAILED" : "skipped", result.reason);
  }
  if (result.error_map.empty()) return;
  fmt::print("    {}\n    A map of C: {} right, {} wrong, {} NaN, infinite or never written\n",
             fmt::join(result.error_map, "\n    "), kRightCell, kWrongCell, kNanCell);
}

void print_ladder(const GemmReport& report) {
  const bool timed = std::ranges::any_of(report.results,
                                         [](const RungResult& result) { return !result.samples_ms.empty(); });
  fmt::print("C = A B with M = {}, N = {}, K = {} on {}, {}.\n\n{:<19}{:<6}{}", report.shape.m,
             report.shape.n, report.shape.k, report.device_name, provenance_name(report.provenance), "Kernel",
             "Type", "Check");
  if (timed) fmt::print("{:>19}{:>9}{:>11}{:>12}", "Time", "Samples", "GFLOP/s", "Of library");
  fmt::print("\n");
  std::set<std::string> throttling;
  for (const RungResult& result : report.results) {
    print_rung(report, result);
    if (result.throttling && !result.throttling->empty())
      throttling.insert(
          fmt::format("{} ({})", precision_name(result.precision), fmt::join(*result.throttling, ", ")));
  }
  fmt::print("\n");
  if (std::ranges::any_of(report.results,
                          [](const RungResult& result) { return result.state != RungState::Skipped; }))
    fmt::print("{}\n", report.checked);
  if (timed)
    fmt::print(
        "Times are medians by the device's events after a cache flush, ± half the interquartile range.\n");
  if (std::ranges::any_of(report.results, [](const RungResult& result) {
        return result.on_host && !result.samples_ms.empty();
      }))
    fmt::print("openblas ran on the host's CPU, and is timed by its clock with no flush and no copies.\n");
  if (!throttling.empty())
    fmt::print("The GPU was throttled while timing {}.\n", fmt::join(throttling, " and "));
  for (const std::string& note : report.notes) fmt::print("{}\n", note);
}

void add_gemm_options(CLI::App& command, GemmOptions& options) {
  command
      .add_option("--device", options.device, "As the devices command lists them; sim verifies without times")
      ->type_name("ID");
  command.add_option("--size", options.size, "A is M by K, and B is K by N")->type_name("M,N,K")->required();
  command.add_option("--kernels", options.kernels, "The rungs and libraries to run (default: all)")
      ->type_name("A,B");
  command.add_option("--kernel-file", options.kernel_file, "Your own FP32 kernel, as one more rung")
      ->type_name("FILE");
}

ExitStatus gemm_command(const GemmOptions& options, const CommonOptions& common) {
  const GemmSettings settings = gemm_settings(options);
  const DeviceCatalog catalog = discover_devices(common.workers);
  const DeviceSpec& device =
      choose_device(catalog, options.device, settings.own && language_of(*settings.own) == Api::Cuda);
  GemmReport report;
  run_experiment<GemmLadder>(common.workers, device.id, settings,
                             [&](GemmReport update) { report = std::move(update); });
  if (common.json) {
    Json whole = json_report();
    whole.update(Json(report));
    print_json(whole);
  } else {
    print_ladder(report);
  }
  const auto any_is = [&](RungState state) {
    return std::ranges::count(report.results, state, &RungResult::state) > 0;
  };
  if (any_is(RungState::Failed)) return ExitStatus::Failed;
  return any_is(RungState::Verified) ? ExitStatus::Fine : ExitStatus::CannotRun;
}

}  // namespace

Action define_gemm(CLI::App& command) {
  const auto options = std::make_shared<GemmOptions>();
  add_gemm_options(command, *options);
  return [options](const CommonOptions& common) { return gemm_command(*options, common); };
}

}  // namespace warpglass
