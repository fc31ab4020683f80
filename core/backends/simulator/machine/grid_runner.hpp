#pragma once

#include "core/backends/simulator/machine/context.hpp"

namespace warpglass::sim {

/// Runs the launch's blocks, with the result of running them in order. Returns the error that ended it early.
std::optional<Finding> run_grid(Grid& grid);

}  // namespace warpglass::sim
