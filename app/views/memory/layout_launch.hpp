#pragma once

#include "app/session/launch_form.hpp"
#include "core/experiments/memory/reports.hpp"

namespace warpglass::memory {

/// The launch that read the layout, on an array of the same pitch, for the Accesses lab to trace.
LaunchForm layout_launch(const LayoutResult& result);

}  // namespace warpglass::memory
