#include "core/experiments/gemm/gemm.hpp"

#include "core/worker/experiment_client.hpp"
#include "tests/support/support.hpp"

namespace warpglass::test {

TEST_CASE("every rung that the GPU can run verifies at awkward sizes, and is timed") {
  for (const GemmShape shape : {GemmShape{1, 1, 1}, {257, 131, 67}, {1001, 520, 1096}}) {
    GemmReport report;
    run_experiment<GemmLadder>(local_worker(), "cuda:0", {.shape = shape},
                               [&](GemmReport update) { report = std::move(update); });
    CHECK(report.results.size() >= 8);
    for (const RungResult& result : report.results) {
      INFO(result.kernel, " at M = ", shape.m, ": ", result.reason);
      CHECK(result.state == RungState::Verified);
      CHECK(result.samples_ms.size() >= 5);
    }
  }
}

}  // namespace warpglass::test
