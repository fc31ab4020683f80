#include "core/analysis/diagnoses/granules.hpp"

namespace warpglass::diagnosis {

Granules::Granules(const AccessLog& log) {
  for_each_access(log, [&](std::uint32_t, const WarpAccess& access) {
    if (!writes(access.site())) return;
    const auto shift = static_cast<std::uint32_t>(std::countr_zero(access.site().bytes | kPageBytes));
    access.for_each_address([&](unsigned, std::uint32_t address) {
      const std::size_t page = address / kPageBytes;
      if (page >= pages_.size()) pages_.resize(page + 1);
      pages_[page].shift = std::min(pages_[page].shift, shift);
    });
  });
  for (std::size_t page = 0; page < pages_.size(); ++page) {
    if (pages_[page].shift == kUnwritten) continue;
    pages_[page].first = static_cast<std::uint32_t>(count_);
    count_ += kPageBytes >> pages_[page].shift;
    if (page < kSharedSpan / kPageBytes) shared_count_ = count_;
  }
}

}  // namespace warpglass::diagnosis
