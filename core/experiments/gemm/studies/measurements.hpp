#pragma once

#include "core/experiments/gemm/studies/results.hpp"

// The studies that are more than a ladder of rungs. Each checks its kernel's output first, and throws if that
// is wrong.
namespace warpglass {

struct StudyBench {
  Driver& driver;
  DeviceBench& bench;
  const GemmSettings& settings;
  /// Sends the results so far, and blocks while the user pauses.
  std::function<void()> update;
};

Ceilings measure_ceilings(const StudyBench& on);
/// Adds to `report` as it goes.
void measure_transfers(const StudyBench& on, TransferReport& report);
StopwatchReport measure_stopwatch(const StudyBench& on);

}  // namespace warpglass
