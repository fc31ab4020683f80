#include "core/model/thread_log.hpp"

#include <algorithm>
#include <numeric>

namespace warpglass {

std::uint64_t logged_block_stride(const LaunchConfig& launch) {
  const std::uint64_t blocks = volume(launch.grid);
  const std::uint64_t room = std::min(kMaxLoggedBlocks, kMaxLoggedThreads / volume(launch.block));
  if (blocks <= room) return 1;
  // A sample says as much at an eighth of the size, and arrives eight times sooner.
  std::uint64_t stride = divide_rounding_up(blocks, std::max<std::uint64_t>(room / 8, 1));
  // A stride that shares a factor with the row length would leave whole columns without a sample.
  while (std::gcd(stride, std::uint64_t{launch.grid.x}) != 1) ++stride;
  return stride;
}

}  // namespace warpglass
