#include "core/data/csv.hpp"

#include <algorithm>
#include <array>

#include "core/data/csv_cells.hpp"
#include "core/data/csv_separator.hpp"
#include "core/model/error.hpp"
#include "core/model/text.hpp"

namespace warpglass {
namespace {

/// What spreadsheets, R and Python write where a number is missing. None of them is a heading.
constexpr auto kMissingValueMarks = std::to_array<std::string_view>(
    {"na", "n/a", "null", "none", "-", "#n/a", "#div/0!", "#value!", "#num!", "#ref!", "#name?"});

bool is_number(std::string_view cell) {
  return csv_number(cell).has_value();
}

bool is_failed_number(std::string_view cell) {
  return cell.find_first_of("0123456789") == cell.find_first_not_of("+-.$") ||
         std::ranges::count(kMissingValueMarks, lowercase(cell)) > 0;
}

/// Short enough for a message, and cut between characters.
std::string excerpt(std::string_view cell) {
  std::size_t length = 40;
  if (cell.size() <= length) return std::string(cell);
  while ((static_cast<unsigned char>(cell[length]) & 0xC0U) == 0x80 && length > 0) --length;
  return std::string(cell.substr(0, length)) + "…";
}

/// Gathers numbers in the narrowest of the table's types that holds them all.
class NumberList {
 public:
  void add(const CsvNumber& number) {
    if (std::holds_alternative<std::int64_t>(number)) negative_ |= std::get<std::int64_t>(number) < 0;
    huge_ |= std::holds_alternative<std::uint64_t>(number);
    if (std::holds_alternative<double>(number) || (negative_ && huge_)) {
      widen_to<double>();
    } else if (huge_ && !std::holds_alternative<std::vector<double>>(values_)) {
      widen_to<std::uint64_t>();
    }
    std::visit([]<typename T>(std::vector<T>& list, auto value) { list.push_back(static_cast<T>(value)); },
               values_, number);
  }
  decltype(DataTable::values) take() { return std::move(values_); }

 private:
  template <typename T>
  void widen_to() {
    if (std::holds_alternative<std::vector<T>>(values_)) return;
    values_ = std::visit([](const auto& list) { return std::vector<T>(list.begin(), list.end()); }, values_);
  }

  decltype(DataTable::values) values_ = std::vector<std::int64_t>();
  bool negative_ = false;
  bool huge_ = false;
};

class CsvReader {
 public:
  CsvReader(std::string_view text, std::string_view name) : name_(name) { find_lines(text); }

  DataTable read() {
    const auto first = std::ranges::find_if(lines_, [&](const CsvLine& line) {
      const CsvCells row = cells(line);
      return !row.empty() &&
             std::ranges::all_of(row, [](std::string_view cell) { return cell.empty() || is_number(cell); });
    });
    if (first == lines_.end()) refuse_wordy_file();
    const std::span<const CsvLine> data(first, lines_.end());
    find_margin(data);
    const std::size_t columns = cells(*first).size();
    for (auto line = lines_.begin(); line != first; ++line) check_heading(*line, columns, line + 1 == first);
    if (first == lines_.begin()) check_for_numbered_columns(data);

    std::uint32_t rows = 0;
    for (const CsvLine& line : data) {
      const CsvCells row = cells(line);
      if (++rows * std::uint64_t{columns} > kMaxDataValues) throw too_many_values();
      for (std::size_t column = 0; column < row.size(); ++column) read_cell(line, row, column);
      if (row.size() != columns) {
        throw error_at(line,
                       fmt::format("this row has {}, but line {} has {}. Give every row the same number.",
                                   counted(row.size(), "value"), first->number, columns));
      }
    }
    check_decimal_marks();
    return {rows, static_cast<std::uint32_t>(columns), numbers_.take()};
  }

 private:
  /// The first cell with a point or with a comma, and whether all such cells could be marking thousands.
  struct MarkUse {
    std::optional<CsvLine> first;
    bool could_be_thousands = true;
  };

  Error error_at(const CsvLine& line, std::string_view problem) const {
    return Error("{}, line {}: {}", name_, line.number, problem);
  }
  Error too_many_values() const {
    return Error("{} holds more than the limit of {}.", name_, counted(kMaxDataValues, "value"));
  }
  Error not_a_number(const CsvLine& line, const CsvCells& row, std::size_t column) const {
    if (row[column].empty()) {
      return error_at(line,
                      fmt::format("column {} is empty. Put a number or nan there.", margin_ + column + 1));
    }
    return error_at(line,
                    fmt::format("\"{}\" is not a number that can be read. Write plain numbers, with no "
                                "labels, units or thousands separators, or start the line with \"# \" to "
                                "skip it.",
                                excerpt(row[column])));
  }

  void find_lines(std::string_view text) {
    std::optional<char> declared;
    for (std::uint32_t number = 1; !text.empty(); ++number) {
      const std::string_view line = text.substr(0, text.find('\n'));
      text.remove_prefix(std::min(line.size() + 1, text.size()));
      const std::string_view unquoted = line.substr(line.starts_with('"') ? 1 : 0);
      // Two quotes alone are how pandas writes a missing value in a single column.
      if (line == "\"\"") throw error_at({number, line}, "the value is empty. Put a number or nan there.");
      if (lines_.empty() && unquoted.size() > 4 && lowercase(unquoted.substr(0, 4)) == "sep=") {
        declared = unquoted[4];
      } else if (line.find_first_not_of(",;|\t \"") != std::string_view::npos && !line.starts_with("# ")) {
        lines_.push_back({number, line});
      }
      // Checked before any line is split, so that a huge file is refused quickly and in little memory.
      const auto separators = line.size() < kMaxDataValues
                                  ? 0
                                  : std::ranges::count_if(
                                        line,
                                        [](char letter) {
                                          return letter == ',' || letter == ';' || letter == '\t' ||
                                                 letter == '|' || letter == ' ';
                                        });
      if (lines_.size() + static_cast<std::size_t>(separators) > 2 * kMaxDataValues) throw too_many_values();
    }
    if (lines_.empty()) throw Error("{} holds no numbers.", name_);
    separator_ = declared ? *declared : find_csv_separator(lines_, name_);
  }

  CsvCells cells(const CsvLine& line) const {
    CsvCells row = csv_cells(line.text, separator_);
    row.erase(row.begin(), row.begin() + static_cast<std::ptrdiff_t>(std::min(margin_, row.size())));
    return row;
  }

  /// A table that does not start in a sheet's first column is saved with empty cells to its left.
  void find_margin(std::span<const CsvLine> data) {
    std::size_t least = SIZE_MAX;
    for (auto line = data.begin(); line != data.end() && least > 0; ++line) {
      const CsvCells row = cells(*line);
      const auto filled = std::ranges::find_if_not(row, &std::string_view::empty);
      least = std::min(least, static_cast<std::size_t>(filled - row.begin()));
    }
    margin_ = least;
  }

  [[noreturn]] void refuse_wordy_file() const {
    const auto numeric = std::ranges::find_if(
        lines_, [&](const CsvLine& line) { return std::ranges::any_of(cells(line), is_number); });
    const CsvLine& line = numeric == lines_.end() ? lines_.back() : *numeric;
    const CsvCells row = cells(line);
    if (row.empty() || line.text.find_first_of("0123456789") == std::string_view::npos) {
      throw Error("{} holds no numbers.", name_);
    }
    throw not_a_number(line, row, std::ranges::find_if_not(row, is_number) - row.begin());
  }

  /// A row of data with a slip in it must not be dropped as a heading.
  void check_heading(const CsvLine& line, std::size_t columns, bool last) const {
    const CsvCells row = cells(line);
    if (row.empty()) return;
    const bool full_width = row.size() == columns;
    if (is_number(row.front()) ||
        (full_width && (std::ranges::any_of(row, is_number) || std::ranges::all_of(row, is_failed_number)))) {
      const auto word = std::ranges::find_if_not(row, is_number);
      if (word != row.end()) throw not_a_number(line, row, word - row.begin());
    }
    if (last && full_width && row.front().empty()) throw row_numbers(line);
  }

  Error row_numbers(const CsvLine& line) const {
    return error_at(line,
                    "the first column has no heading, so it may only number the rows. Remove it (in "
                    "pandas, save with index=False) or give it a heading.");
  }

  /// Unless told otherwise, pandas heads unnamed columns 0, 1, 2 and so on.
  void check_for_numbered_columns(std::span<const CsvLine> data) const {
    if (data.size() < 2) return;
    const CsvCells top = cells(data[0]);
    if (top.front().empty()) throw row_numbers(data[0]);
    for (std::size_t i = 0; i < top.size(); ++i) {
      if (top[i] != std::to_string(i)) return;
    }
    const auto has_point = [](std::string_view cell) { return cell.find('.') != std::string_view::npos; };
    if (top.size() < 2 || !std::ranges::all_of(cells(data[1]), has_point)) return;
    throw error_at(data[0],
                   fmt::format("\"{}\" could be data or the columns' numbers. Remove the line, or write "
                               "0.0 for 0 if it is data.",
                               excerpt(data[0].text)));
  }

  void read_cell(const CsvLine& line, const CsvCells& row, std::size_t column) {
    const std::string_view cell = row[column];
    const std::optional<CsvNumber> number = csv_number(cell);
    if (!number) throw not_a_number(line, row, column);
    numbers_.add(*number);
    const std::size_t mark = cell.find_first_of(".,");
    if (mark == std::string_view::npos) return;
    MarkUse& use = cell[mark] == '.' ? points_ : commas_;
    if (!use.first) use.first = CsvLine{line.number, cell};
    use.could_be_thousands = use.could_be_thousands && could_be_thousands(cell, cell[mark]);
  }

  void check_decimal_marks() const {
    if (points_.first && commas_.first) {
      throw error_at(
          *commas_.first,
          fmt::format("\"{}\" has a comma, but \"{}\" on line {} has a point. Use one decimal mark and "
                      "no thousands separators.",
                      excerpt(commas_.first->text), excerpt(points_.first->text), points_.first->number));
    }
    // Semicolons come from places where the comma is the decimal mark and the point may group thousands.
    const MarkUse& doubtful = separator_ == ';' ? points_ : commas_;
    if (!doubtful.first || !doubtful.could_be_thousands) return;
    std::string whole(doubtful.first->text);
    std::erase_if(whole, [](char letter) { return letter == '.' || letter == ','; });
    throw error_at(
        *doubtful.first,
        fmt::format("\"{0}\" could be {1} or a fraction. Save without thousands separators, or write "
                    "{0}0 if it is a fraction.",
                    doubtful.first->text, whole));
  }

  std::string_view name_;
  std::vector<CsvLine> lines_;
  char separator_ = ',';
  std::size_t margin_ = 0;
  NumberList numbers_;
  MarkUse points_;
  MarkUse commas_;
};

}  // namespace

DataTable parse_csv(std::string_view text, std::string_view name) {
  return CsvReader(text, name).read();
}

}  // namespace warpglass
