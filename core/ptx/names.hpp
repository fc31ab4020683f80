#pragma once

#include <string>

namespace warpglass::ptx {

/// `tile` for `_ZZ6kernelPfE4tile`.
std::string source_name(const std::string& symbol);

}  // namespace warpglass::ptx
