#pragma once

#include "core/examples/tree_examples.hpp"

namespace warpglass {

TreeExample minimal_tree_example();

}  // namespace warpglass
