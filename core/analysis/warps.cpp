#include "core/analysis/warps.hpp"

#include <numeric>

namespace warpglass {

std::optional<Dim3> block_of_whole_warps(Dim3 block, std::uint32_t max_threads) {
  const std::uint32_t step = kWarpSize / std::gcd(kWarpSize, block.y * block.z);
  const Dim3 narrower{block.x / step * step, block.y, block.z};
  const Dim3 wider{narrower.x + step, block.y, block.z};
  const bool wider_is_nearer = narrower.x == 0 || wider.x - block.x <= block.x - narrower.x;
  if (wider_is_nearer && volume(wider) <= max_threads) return wider;
  if (narrower.x > 0) return narrower;
  return {};
}

}  // namespace warpglass
