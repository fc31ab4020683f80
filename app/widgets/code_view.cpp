#include "app/widgets/code_view.hpp"

#include <array>
#include <cctype>
#include <cmath>

#include "core/model/text.hpp"

namespace warpglass {
namespace {

constexpr auto kKeywords = std::to_array<std::string_view>(
    {"__device__", "__global__", "asm",      "auto",  "const",  "continue", "float",
     "for",        "global",     "if",       "int",   "kernel", "return",   "short",
     "struct",     "typedef",    "unsigned", "using", "void",   "volatile"});
constexpr auto kBuiltins =
    std::to_array<std::string_view>({"blockDim", "blockIdx", "get_global_id", "get_group_id", "get_local_id",
                                     "get_local_size", "get_num_groups", "gridDim", "threadIdx", "warpSize"});

bool in_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

void draw_line(Ui& ui, Rect row, std::string_view line, float pixels, float letter_width) {
  const Theme& theme = ui.theme();
  ui.note_text(line);
  for (std::size_t start = 0; start < line.size();) {
    const bool comment = line.substr(start).starts_with("//");
    std::size_t end = comment ? line.size() : start + 1;
    while (end < line.size() && in_word(line[start]) && in_word(line[end])) ++end;
    const std::string_view token = line.substr(start, end - start);
    Colour colour = comment ? theme.muted_text : theme.text;
    if (std::ranges::count(kKeywords, token) > 0) colour = theme.code_keyword;
    if (std::ranges::count(kBuiltins, token) > 0) colour = theme.code_builtin;
    const ImVec2 corner{std::round(row.left + letter_width * static_cast<float>(start)),
                        std::round(row.centre().y - pixels / 2)};
    ImGui::GetWindowDrawList()->AddText(ui.font(Face::Mono), pixels, corner, colour, token.data(),
                                        token.data() + token.size());
    start = end;
  }
}

}  // namespace

void code_view(Ui& ui, const char* id, Rect box, std::string_view source) {
  if (source.ends_with('\n')) source.remove_suffix(1);
  const std::vector<std::string_view> lines = split(source, '\n');
  const std::size_t gutter = std::to_string(lines.size()).size();
  const std::size_t columns = gutter + 1 + std::ranges::max(lines, {}, &std::string_view::size).size();

  ScrollArea area(id, box);
  const float width_per_pixel = ui.font(Face::Mono)->CalcTextSizeA(100, FLT_MAX, 0, "0").x / 100;
  const float pixels =
      std::floor(std::min(ui.em(0.95F), area.width() / (width_per_pixel * static_cast<float>(columns))));
  const float letter_width = width_per_pixel * pixels;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    Rect row = area.next_row(std::round(pixels * 1.08F));
    if (!area.shows(row)) continue;
    ui.text(row.cut_left(letter_width * static_cast<float>(gutter), letter_width), std::to_string(i + 1),
            {.face = Face::Mono,
             .size = 0.9F * pixels / ui.em(),
             .colour = ui.theme().faint,
             .align = Align::Right});
    draw_line(ui, row, lines[i], pixels, letter_width);
  }
}

}  // namespace warpglass
