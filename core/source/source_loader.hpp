#pragma once

#include <filesystem>

#include "core/model/launch_request.hpp"

namespace warpglass {

/// A user's file with the headers beside it that it includes. `text` is the file's, perhaps not yet saved.
/// Throws past the limits on source size.
ProgramSource with_local_headers(const std::filesystem::path& path, std::string text);

ProgramSource load_source(const std::filesystem::path& path);

}  // namespace warpglass
