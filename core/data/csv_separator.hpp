#pragma once

#include <cstdint>
#include <span>
#include <string_view>

namespace warpglass {

struct CsvLine {
  std::uint32_t number = 0;  ///< From 1.
  std::string_view text;
};

/// Works out what parts the cells, from the lines that hold only numbers; a space stands for any blanks.
/// `lines` is not empty. Throws, calling the file `name`, if a comma could as well be a decimal mark.
char find_csv_separator(std::span<const CsvLine> lines, std::string_view name);

}  // namespace warpglass
