#pragma once

#include "core/backends/simulator/machine/context.hpp"

namespace warpglass::sim {

/// Runs the launch's blocks, with the result of running them in order. Returns its first error.
std::optional<Finding> run_grid(Grid& grid);

}  // namespace warpglass::sim
