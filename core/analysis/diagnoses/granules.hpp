#pragma once

#include <algorithm>

#include "core/analysis/diagnoses/touch.hpp"

namespace warpglass::diagnosis {

/// Numbers the memory near a launch's writes, so that what is known about it fits in flat arrays. A granule
/// is as wide as the narrowest write to its page. Every write thus covers whole granules, and an access
/// overlaps a write exactly when they share one.
class Granules {
 public:
  explicit Granules(const AccessLog& log);

  std::size_t count() const { return count_; }
  /// Shared memory's come first.
  std::size_t shared_count() const { return shared_count_; }

  /// Visits none in a page that nobody wrote.
  void for_each(std::uint32_t address, std::uint32_t bytes, auto visit) const {
    if (address / kPageBytes >= pages_.size()) return;
    const Page page = pages_[address / kPageBytes];
    if (page.shift == kUnwritten) return;
    const std::uint32_t offset = address % kPageBytes;
    const std::size_t last = page.first + (std::min(offset + bytes - 1, kPageBytes - 1) >> page.shift);
    for (std::size_t granule = page.first + (offset >> page.shift); granule <= last; ++granule)
      visit(granule);
  }

  /// Calls `visit(lane, granule)`.
  void for_each(const WarpAccess& access, auto visit) const {
    const std::uint32_t bytes = access.site().bytes;
    access.for_each_address([&](unsigned lane, std::uint32_t address) {
      for_each(address, bytes, [&](std::size_t granule) { visit(lane, granule); });
    });
  }

 private:
  static constexpr std::uint32_t kPageBytes = 1024;
  static constexpr std::uint32_t kUnwritten = UINT32_MAX;

  struct Page {
    std::uint32_t first = 0;
    std::uint32_t shift = kUnwritten;  ///< The logarithm of its granules' width.
  };

  std::vector<Page> pages_;
  std::size_t count_ = 0;
  std::size_t shared_count_ = 0;
};

/// A touch in 32 bits, which sorts as the log does. Zero is before all.
constexpr std::uint32_t stamp_of(std::uint32_t event, std::uint32_t lane = 0) {
  return (event + 1) * kWarpSize + lane;
}

constexpr std::uint32_t stamped_event(std::uint32_t stamp) {
  return stamp / kWarpSize - 1;
}

}  // namespace warpglass::diagnosis
