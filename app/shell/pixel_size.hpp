#pragma once

#include <string_view>

namespace warpglass {

struct PixelSize {
  int width = 1280;
  int height = 720;

  bool operator==(const PixelSize&) const = default;
};

inline constexpr PixelSize kSmallestWindow{800, 450};
inline constexpr int kLongestSide = 8192;

/// Reads "1280x720".
PixelSize parse_pixel_size(std::string_view text);

}  // namespace warpglass
