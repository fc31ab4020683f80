#pragma once

#include "core/model/kernel_info.hpp"
#include "core/source/scanned_source.hpp"

namespace warpglass {

/// The file's first kernel, passing over those that only other device code launches. Null if it has none.
const Declaration* default_kernel(const ScannedSource& scanned);

/// The kernel's name as it can be launched. A template gets the arguments of the file's own launch, or
/// else its defaults, float for each other type and 16 for each other number.
std::string launchable_name(const ScannedSource& scanned, const Declaration& kernel);

/// What is constant in the file's first `<<<>>>` of `kernel`, and a shape that suits it for the rest.
LaunchSuggestion suggest_launch(const ScannedSource& scanned, const Declaration& kernel,
                                const std::set<std::string_view>& device_words);

}  // namespace warpglass
