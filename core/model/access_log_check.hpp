#pragma once

#include "core/model/access_log.hpp"

namespace warpglass {

/// The part of `check_trace` that needs only the log and a launch of a valid shape.
void check_access_log(const AccessLog& log, const LaunchConfig& launch);

}  // namespace warpglass
