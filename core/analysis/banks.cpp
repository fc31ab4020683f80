#include "core/analysis/banks.hpp"

#include <algorithm>

namespace warpglass {
namespace {

using LaneAddresses = std::array<std::uint32_t, kWarpSize>;

bool shares_in_pairs(const LaneAddresses& addresses, LaneMask lanes, unsigned distance) {
  bool shares = true;
  for_each_lane(lanes, [&](unsigned lane) {
    const unsigned partner = lane ^ distance;
    shares = shares && (!has_lane(lanes, partner) || addresses[partner] == addresses[lane]);
  });
  return shares;
}

void serve(BankGroup& group, const LaneAddresses& addresses, std::uint32_t words_per_lane) {
  // An access is aligned to its size, so its first word tells all about the banks of the others.
  std::array<LaneMask, kBankCount> askers{};
  for_each_lane(group.lanes, [&](unsigned lane) {
    const std::uint32_t bank = bank_of(addresses[lane]);
    for (LaneMask others = askers[bank]; others != 0; others &= others - 1) {
      if (addresses[first_lane(others)] / kBankBytes == addresses[lane] / kBankBytes) return;
    }
    askers[bank] |= 1U << lane;
    for (std::uint32_t word = 0; word < words_per_lane; ++word) ++group.words[(bank + word) % kBankCount];
  });
  group.wavefronts = std::ranges::max(group.words);
}

}  // namespace

BankUse bank_use_of(const WarpAccess& access) {
  BankUse use;
  LaneAddresses addresses{};
  access.for_each_address([&](unsigned lane, std::uint32_t address) {
    if (space_of(address) != MemorySpace::Shared) return;
    use.lanes |= 1U << lane;
    addresses[lane] = address;
  });
  if (use.lanes == 0) return use;
  const std::uint32_t words_per_lane = std::clamp(access.site().bytes / kBankBytes, 1U, 4U);
  use.paired = words_per_lane > 1 && access.site().kind == SiteKind::Load &&
               (shares_in_pairs(addresses, use.lanes, 1) || shares_in_pairs(addresses, use.lanes, 2));
  use.group_count = use.paired ? words_per_lane / 2 : words_per_lane;
  const std::uint32_t width = kWarpSize / use.group_count;
  for (std::uint32_t i = 0; i < use.group_count; ++i) {
    BankGroup& group = use.groups[i];
    group.span = kAllLanes >> (kWarpSize - width) << (i * width);
    group.lanes = group.span & use.lanes;
    serve(group, addresses, words_per_lane);
    use.wavefronts += group.wavefronts;
    use.least_wavefronts += group.lanes != 0 ? 1 : 0;
  }
  return use;
}

}  // namespace warpglass
