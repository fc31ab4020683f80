#include "core/experiments/gemm/studies/study.hpp"
#include "core/worker/experiment_client.hpp"
#include "tests/support/support.hpp"

namespace warpglass::test {
namespace {

GemmResults gpu_study(Study study, GemmShape shape) {
  GemmResults results;
  run_experiment<GemmStudy>(local_worker(), "cuda:0",
                            {study, {.shape = shape, .kernels = {"naive", "pipelined"}, .most_rounds = 5}},
                            [&](GemmResults update) { results = std::move(update); });
  return results;
}

}  // namespace

TEST_CASE("gemm studies: every tuned shape verifies at an awkward size, and has an occupancy") {
  const GemmReport tuning = present(gpu_study(Study::Tuning, {257, 263, 67}).tuning);
  CHECK(tuning.results.size() == tuning_shapes().size());
  for (const RungResult& cell : tuning.results) {
    INFO(cell.kernel, ": ", cell.reason);
    CHECK(cell.samples_ms.size() == 5);
    CHECK(present(cell.occupancy) > 0);
  }
}

TEST_CASE("gemm studies: no FP32 rung of a sweep passes the measured roof") {
  const Ceilings ceilings = present(gpu_study(Study::Roofline, {}).ceilings);
  const GemmResults results = gpu_study(Study::Sweep, {1024, 1024, 1024});
  CHECK(results.sweep.size() == 6);
  for (const GemmReport& size : results.sweep) {
    for (const RungResult& rung : size.results)
      CHECK(gflops(size.shape, present(timing_of(rung)).median_ms) < ceilings.fp32_gflops);
  }
}

TEST_CASE("gemm studies: a launch returns before its kernel ends, and copies are timed both ways") {
  const StopwatchReport trap = present(gpu_study(Study::Stopwatch, {2048, 2048, 2048}).stopwatch);
  CHECK(trap.unsynchronised.median_ms < trap.events.median_ms);
  const TransferReport transfers = present(gpu_study(Study::Transfers, {64, 64, 64}).transfers);
  CHECK(transfers.trips.size() == 5);
  CHECK(transfers.trips.back().pinned.in.samples == 5);
}

}  // namespace warpglass::test
