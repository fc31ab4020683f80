#pragma once

#include "core/source/scanned_source.hpp"

namespace warpglass {

/// What `use`, such as "DEFINE(add, +)", expands to, one level deep. Pasted tokens point into `texts`.
std::vector<Token> expand_macro(const Macro& macro, const Declaration& use, std::deque<std::string>& texts);

}  // namespace warpglass
