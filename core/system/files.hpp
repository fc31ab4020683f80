#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <ostream>
#include <string>

namespace warpglass {

/// The whole file. One larger than `max_bytes` is refused without being read to its end.
std::string read_file(const std::filesystem::path& path, std::uint64_t max_bytes);

/// Writes beside `path`, then renames, so a failure (`write` may throw) leaves the earlier file whole.
void write_file_atomically(const std::filesystem::path& path,
                           const std::function<void(std::ostream&)>& write);

}  // namespace warpglass
