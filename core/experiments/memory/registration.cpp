#include "core/experiments/memory/memory_json.hpp"
#include "core/experiments/registry.hpp"

namespace warpglass {

void register_memory(Registry& registry) {
  registry.experiments.push_back(named_experiment<memory::Compare>());
  registry.services.push_back({memory::kServiceName, memory::open_memory_service});
}

}  // namespace warpglass
