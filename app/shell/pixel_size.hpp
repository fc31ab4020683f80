#pragma once

#include <string_view>

namespace warpglass {

struct PixelSize {
  int width = 1280;
  int height = 720;
};

inline constexpr PixelSize kSmallestWindow{800, 450};

/// Reads "1280x720".
PixelSize parse_pixel_size(std::string_view text);

}  // namespace warpglass
