#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace warpglass {

enum class LineChange : std::uint8_t { Same, Removed, Added };

struct DiffLine {
  LineChange change = LineChange::Same;
  /// Positions in the two texts. On the side that lacks the line, that of the next line.
  std::size_t before = 0;
  std::size_t after = 0;

  bool operator==(const DiffLine&) const = default;
};

/// Turns `before` into `after`, ignoring white space at the ends of lines. It keeps as many lines as can be
/// kept, unless the part that differs is more than about 1,000 lines a side: that part is then replaced
/// whole.
std::vector<DiffLine> diff_lines(std::span<const std::string_view> before,
                                 std::span<const std::string_view> after);

}  // namespace warpglass
