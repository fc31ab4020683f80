#include "core/experiments/registry.hpp"

namespace warpglass {

void register_memory(Registry& /*registry*/) {}

}  // namespace warpglass
