#pragma once

#include <string>
#include <string_view>

namespace warpglass {

/// A text file's bytes as UTF-8 with "\n" line ends. Takes UTF-8 and UTF-16, each with or without a
/// byte-order mark, and reads any byte that is not valid UTF-8 as Windows-1252. Throws, calling it `name`, if
/// it is not text.
std::string decode_text(std::string_view bytes, std::string_view name);

}  // namespace warpglass
