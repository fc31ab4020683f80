#pragma once

#include <filesystem>
#include <string>

namespace warpglass {

/// A source file's text as UTF-8 with "\n" line ends, and the habits of the file that a save keeps.
struct SavedSource {
  std::string text;
  bool crlf = false;
  bool byte_order_mark = false;
};

/// Throws if it is not a regular file, is not text or holds more than `kMaxSourceBytes` of it.
SavedSource read_saved_source(const std::filesystem::path& path);

/// Atomically, and always as UTF-8.
void write_saved_source(const std::filesystem::path& path, const SavedSource& source);

}  // namespace warpglass
