#pragma once

#include <set>

#include "core/ptx/module.hpp"

namespace warpglass::ptx {

/// What a kernel can come to use. It points into the module.
struct Reach {
  std::size_t kernel = 0;
  std::vector<std::size_t> functions;  ///< Those with a body, the kernel among them, in the module's order.
  std::set<std::string_view> names;    ///< All that their instructions mention.
  bool is_recursive = false;           ///< Also if it calls through a pointer, and so may be.
};

/// Throws if the module has no kernel of that name.
Reach reach_of(const Module& module, const std::string& symbol);

}  // namespace warpglass::ptx
