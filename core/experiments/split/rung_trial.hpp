#pragma once

#include "core/experiments/gemm/rungs.hpp"
#include "core/experiments/split/split_calls.hpp"

namespace warpglass {

/// Verifies an FP32 rung at an awkward size, and then times it well enough to rank it.
RungTrial try_rung(const Rung& rung, Driver& driver, DeviceBench& bench);

}  // namespace warpglass
