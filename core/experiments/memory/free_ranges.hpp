#pragma once

#include <cstdint>
#include <vector>

namespace warpglass::memory {

struct Range {
  std::uint64_t start = 0;
  std::uint64_t bytes = 0;

  std::uint64_t end() const { return start + bytes; }
  bool operator==(const Range&) const = default;
};

/// The parts of `whole` that none of `used` covers, in order.
std::vector<Range> free_ranges(Range whole, std::vector<Range> used);

std::uint64_t rounded_up(std::uint64_t bytes, std::uint64_t multiple);

}  // namespace warpglass::memory
