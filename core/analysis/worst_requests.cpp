#include "core/analysis/worst_requests.hpp"

#include "core/analysis/banks.hpp"
#include "core/analysis/coalescing.hpp"

namespace warpglass {
namespace {

/// `waste_left` holds each site's total, so a site is passed over once its rest cannot beat the worst so far.
std::optional<std::uint32_t> most_wasteful(const AccessLog& log, std::vector<std::uint64_t> waste_left,
                                           auto waste_of) {
  std::optional<std::uint32_t> worst;
  std::uint32_t most = 0;
  for (std::uint32_t i = 0; i < log.events.size() && most < kWarpSize - 1; ++i) {
    std::uint64_t& left = waste_left[log.events[i].site];
    if (left <= most) continue;
    const std::uint32_t waste = waste_of(WarpAccess(log, log.events[i]));
    left -= waste;
    if (waste <= most) continue;
    most = waste;
    worst = i;
  }
  return worst;
}

}  // namespace

GlobalCounts all_global(const EventCounts& counts) {
  GlobalCounts sum = counts.global_load;
  sum += counts.global_store;
  sum += counts.global_atomic;
  return sum;
}

SharedCounts all_shared(const EventCounts& counts) {
  SharedCounts sum = counts.shared_load;
  sum += counts.shared_store;
  return sum;
}

WorstRequests find_worst_requests(const AccessLog& log, const AccessCounts& counts) {
  std::vector<std::uint64_t> spare_sectors;
  std::vector<std::uint64_t> conflicts;
  for (const EventCounts& site : counts.sites) {
    const GlobalCounts global = all_global(site);
    spare_sectors.push_back(global.sectors - global.least_sectors);
    conflicts.push_back(all_shared(site).conflicts);
  }
  return {.global = most_wasteful(log, std::move(spare_sectors),
                                  [](const WarpAccess& access) {
                                    const Coalescing request = coalescing_of(access);
                                    return request.sector_count - request.least_sectors();
                                  }),
          .shared = most_wasteful(log, std::move(conflicts),
                                  [](const WarpAccess& access) { return bank_use_of(access).conflicts(); })};
}

}  // namespace warpglass
