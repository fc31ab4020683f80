#include "core/data/csv_separator.hpp"

#include <algorithm>

#include "core/data/csv_cells.hpp"
#include "core/model/error.hpp"
#include "core/model/text.hpp"

namespace warpglass {
namespace {

constexpr std::string_view kCellPunctuation = ",;|\t \"";

bool holds_only_numbers(const CsvLine& line) {
  bool any = false;
  for (std::size_t at = 0; at < line.text.size();) {
    const std::size_t end = std::min(line.text.find_first_of(kCellPunctuation, at), line.text.size());
    for (const std::string_view word : csv_cells(line.text.substr(at, end - at), ',')) {
      if (!csv_number(word)) return false;
      any = true;
    }
    at = end + 1;
  }
  return any;
}

/// Whether every comma outside quotes lies between digits, and the line is numbers parted by `separator`.
bool reads_with_decimal_commas(std::string_view line, char separator) {
  return std::ranges::all_of(csv_cells(line, separator), [](std::string_view cell) {
    return cell.empty() || (!cell.starts_with(',') && !cell.ends_with(',') && csv_number(cell));
  });
}

/// For lines like "1,5": two columns of whole numbers, or one with decimal commas.
char settle_lone_commas(std::span<const CsvLine> headings, std::span<const CsvLine> data,
                        std::string_view name) {
  if (!headings.empty() && csv_cells(headings.back().text, ',').size() == 2) return ',';
  const auto has_comma = [](const CsvLine& line) { return line.text.find(',') != std::string_view::npos; };
  const auto has_padded_fraction = [](const CsvLine& line) {
    const CsvCells cells = csv_cells(line.text, ',');
    return cells.size() == 2 && cells[1].size() > 1 && cells[1].starts_with('0');
  };
  // A lone column has no separator, and under this one its commas are still checked for marking thousands.
  constexpr char kOneColumn = '\t';
  if (std::ranges::any_of(data, has_padded_fraction)) return kOneColumn;
  if (!headings.empty() && !std::ranges::all_of(data, has_comma)) return kOneColumn;
  const CsvLine& example = *std::ranges::find_if(data, has_comma);
  throw Error(
      "{}, line {}: \"{}\" could be two numbers, or one with a decimal comma. Add a first line that "
      "says sep=, for two or sep=; for one.",
      name, example.number, trimmed(example.text));
}

}  // namespace

char find_csv_separator(std::span<const CsvLine> lines, std::string_view name) {
  // With no line of numbers the file will be refused, and its last line best shows which cell to blame.
  const auto first = std::min(std::ranges::find_if(lines, holds_only_numbers), lines.end() - 1);
  // A stray word further down must not change how the rest is read.
  const std::span<const CsvLine> data(first, std::find_if_not(first + 1, lines.end(), holds_only_numbers));
  const auto parts = [&](char separator) {
    return std::ranges::any_of(data, [&](const CsvLine& line) {
      const std::string_view text = trimmed(line.text);
      return text.find(separator) != std::string_view::npos &&
             csv_cells(text, separator) != csv_cells(text, '\n');
    });
  };
  const auto all_read_with = [&](char separator) {
    return std::ranges::all_of(
        data, [&](const CsvLine& line) { return reads_with_decimal_commas(line.text, separator); });
  };
  if (parts(';')) return ';';
  if (parts('|')) return '|';
  const char blank = parts('\t') && (all_read_with('\t') || !all_read_with(' ')) ? '\t' : ' ';
  if (!parts(',')) return blank;
  if (!all_read_with(blank)) return ',';
  if (parts(blank)) return blank;
  const auto has_point = [](const CsvLine& line) { return line.text.find('.') != std::string_view::npos; };
  return std::ranges::any_of(data, has_point) ? ',' : settle_lone_commas({lines.begin(), first}, data, name);
}

}  // namespace warpglass
