#pragma once

#include <string_view>

#include "core/data/data_file.hpp"

namespace warpglass {

bool is_npy(std::string_view bytes);

/// The last axis gives the columns, and the others fold into rows. Errors call the file `name`.
DataTable parse_npy(std::string_view bytes, std::string_view name);

}  // namespace warpglass
