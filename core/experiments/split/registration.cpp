#include "core/experiments/registry.hpp"

namespace warpglass {

void register_split(Registry& /*registry*/) {}

}  // namespace warpglass
