#pragma once

#include <map>
#include <string>

namespace warpglass {

/// What a view is set to, in words that a lecturer can write: {"size", "512,512,512"}. Lessons and settings
/// store these keys, so a released key keeps its meaning.
using ViewState = std::map<std::string, std::string, std::less<>>;

/// Numbers from the run on screen, by name, for captions to quote and for lessons to check.
using Facts = std::map<std::string, double, std::less<>>;

}  // namespace warpglass
