#pragma once

#include "core/model/trace.hpp"

namespace warpglass {

/// All that is wrong with a launch, the gravest first.
std::vector<Finding> diagnose(const Trace& trace);

}  // namespace warpglass
