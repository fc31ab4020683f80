#pragma once

#include "core/experiments/gemm/studies/results.hpp"

namespace warpglass {

/// A table for each study that the results hold.
void print_gemm_results(const GemmResults& results);

}  // namespace warpglass
