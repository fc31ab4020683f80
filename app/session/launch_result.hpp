#pragma once

#include "core/analysis/timeline.hpp"
#include "core/examples/examples.hpp"

namespace warpglass {

/// A trace with the analyses that are too slow to repeat in each frame.
struct LaunchResult {
  Trace trace;
  Timeline timeline;
  std::optional<Verification> verification;
};

LaunchResult analyse(const Example& example, Trace trace);

}  // namespace warpglass
