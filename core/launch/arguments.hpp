#pragma once

#include <filesystem>

#include "core/model/argument.hpp"

namespace warpglass {

/// As `parse_argument`, and also "@FILE" or "ROWSxCOLUMNS:@FILE" for a CSV or .npy file, sought from
/// `folder`.
Argument read_argument(const Parameter& parameter, std::string_view text,
                       const std::filesystem::path& folder);

}  // namespace warpglass
