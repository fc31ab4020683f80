#pragma once

#include "core/source/scanned_source.hpp"

namespace warpglass {

/// Stands in for the host headers that were dropped. Holds only what `words` use and the program does not
/// define.
std::string cuda_prelude(const ScannedSource& scanned, const std::set<std::string_view>& words);

}  // namespace warpglass
