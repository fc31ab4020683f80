#include "core/experiments/three_ways/reference.hpp"

#include <algorithm>
#include <cmath>

namespace warpglass {
namespace {

Dwell reference_dwell(std::size_t x, std::size_t y, const Workload& work) {
  const float step = 2.0F / static_cast<float>(work.side);
  const float cx = std::fma(static_cast<float>(x), step, -1.5F);
  const float cy = std::fma(static_cast<float>(y), step, -1.0F);
  float zx = cx;
  float zy = cy;
  std::uint32_t dwell = 0;
  for (; dwell < work.iteration_limit; ++dwell) {
    const float yy = zy * zy;
    if (std::fma(zx, zx, yy) > 4) break;
    zy = std::fma(zx + zx, zy, cy);
    zx = std::fma(zx, zx, cx - yy);
  }
  return static_cast<Dwell>(dwell);
}

/// Turns a square of the exact image into what subdividing it into such tiles gives.
void fill_plain_tiles(std::span<Dwell> square, std::size_t pitch, std::size_t side, std::size_t tile) {
  if (tile == kLeafTile) return;
  for (std::size_t top = 0; top < side; top += tile) {
    for (std::size_t left = 0; left < side; left += tile) {
      const std::span<Dwell> part = square.subspan(top * pitch + left);
      const Dwell corner = part[0];
      bool plain = true;
      for (std::size_t i = 0; i < tile; ++i) {
        for (const std::size_t place : {i, i * pitch, (tile - 1) * pitch + i, i * pitch + tile - 1})
          plain = plain && part[place] == corner;
      }
      if (!plain) fill_plain_tiles(part, pitch, tile, tile / kTileSplit);
      for (std::size_t y = 0; plain && y < tile; ++y)
        std::ranges::fill(part.subspan(y * pitch, tile), corner);
    }
  }
}

}  // namespace

ReferenceImages reference_images(const Workload& work) {
  ReferenceImages images;
  for (std::size_t i = 0; i < pixels_of(work); ++i)
    images.flat.push_back(reference_dwell(i % work.side, i / work.side, work));
  images.subdivided = images.flat;
  fill_plain_tiles(images.subdivided, work.side, work.side, work.first_tile);
  return images;
}

}  // namespace warpglass
