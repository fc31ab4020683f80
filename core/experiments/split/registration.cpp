#include "core/experiments/registry.hpp"
#include "core/experiments/split/split_calls.hpp"

namespace warpglass {

void register_split(Registry& registry) {
  registry.services.push_back({kSplitService, open_split_service});
}

}  // namespace warpglass
