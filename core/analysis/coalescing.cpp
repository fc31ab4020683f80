#include "core/analysis/coalescing.hpp"

#include <algorithm>

namespace warpglass {

Coalescing coalescing_of(const WarpAccess& access) {
  Coalescing result;
  std::array<std::uint32_t, kWarpSize> storage{};
  std::size_t count = 0;
  access.for_each_address([&](unsigned lane, std::uint32_t address) {
    if (space_of(address) != MemorySpace::Global) return;
    result.lanes |= 1U << lane;
    storage[count++] = address;
  });
  const std::span addresses(storage.data(), count);
  if (!std::ranges::is_sorted(addresses)) std::ranges::sort(addresses);
  // An access is aligned to its size, so two are the same or apart, and none straddles two sectors.
  std::uint32_t last = 0;
  for (const std::uint32_t address : addresses) {
    if (address != last) result.bytes_used += access.site().bytes;
    if (address / kSectorBytes != last / kSectorBytes)
      result.sectors[result.sector_count++] = address / kSectorBytes;
    if (address / kCacheLineBytes != last / kCacheLineBytes) ++result.cache_lines;
    last = address;
  }
  return result;
}

}  // namespace warpglass
