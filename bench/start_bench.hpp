#pragma once

#include "app/shell/pixel_size.hpp"

namespace warpglass {

/// From starting the real window's process to its first frame with a run's picture. It uses the desktop's
/// display, or else starts an Xvfb.
void time_start(PixelSize size);

}  // namespace warpglass
