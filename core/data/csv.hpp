#pragma once

#include <string_view>

#include "core/data/data_file.hpp"

namespace warpglass {

/// `text` is UTF-8 with "\n" line ends. Errors call the file `name`.
DataTable parse_csv(std::string_view text, std::string_view name);

}  // namespace warpglass
