#pragma once

#include "core/experiments/memory/workshop.hpp"

namespace warpglass::memory {

/// Allocates, copies in, squares, copies back and frees, and looks at both memories after each call.
Life live_one_allocation(Workshop& workshop);

}  // namespace warpglass::memory
