#pragma once

#include "core/experiments/three_ways/report.hpp"

namespace warpglass {

/// As in kernels/three_ways/mandelbrot.cuh.
using Dwell = std::uint16_t;
inline constexpr std::uint32_t kLeafTile = 16;
inline constexpr std::uint32_t kTileSplit = 4;

/// What the CPU makes of a workload.
struct ReferenceImages {
  std::vector<Dwell> flat;
  std::vector<Dwell> subdivided;
};
ReferenceImages reference_images(const Workload& work);

}  // namespace warpglass
