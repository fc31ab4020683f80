#include "app/views/accesses/pictures/coalescing_picture.hpp"

#include <cmath>

#include "app/views/accesses/pictures/request_text.hpp"
#include "app/widgets/controls.hpp"
#include "core/model/text.hpp"

namespace warpglass {
namespace {

/// More lines than this stand upright, since lying side by side their bytes would be too thin to see.
constexpr std::size_t kMostLyingLines = 5;

/// The cache lines that a request touches, side by side, with the others folded away.
class LineLayout {
 public:
  LineLayout(const Ui& ui, const Coalescing& request, Rect box)
      : upright_(request.cache_lines > kMostLyingLines) {
    for (const std::uint32_t sector : std::span(request.sectors).first(request.sector_count)) {
      const std::uint32_t start = sector * kSectorBytes / kCacheLineBytes * kCacheLineBytes;
      if (lines_.empty() || lines_.back().start != start) lines_.push_back({.start = start});
    }
    const float join = ui.em(0.2F);
    const float fold = std::clamp(0.3F * box.width() / static_cast<float>(lines_.size()), join, ui.em(1.4F));
    float gaps = 0;
    for (std::size_t i = 1; i < lines_.size(); ++i) gaps += skipped_before(i) > 0 ? fold : join;
    const auto count = static_cast<float>(lines_.size());
    const float width = (box.width() - gaps) / count;
    float left = box.left;
    for (std::size_t i = 0; i < lines_.size(); ++i) {
      if (i > 0) left += width + (skipped_before(i) > 0 ? fold : join);
      lines_[i].box = {std::round(left), std::round(box.top), std::round(left + width),
                       std::round(box.bottom)};
    }
  }

  struct Line {
    std::uint32_t start = 0;
    Rect box;
  };

  bool upright() const { return upright_; }
  const std::vector<Line>& lines() const { return lines_; }
  std::uint32_t skipped_before(std::size_t i) const {
    return i == 0 ? 0 : (lines_[i].start - lines_[i - 1].start) / kCacheLineBytes - 1;
  }

  /// Of bytes within one of the lines.
  Rect box_of(std::uint32_t address, std::uint32_t bytes) const {
    const Line& line = *std::prev(std::ranges::upper_bound(lines_, address, {}, &Line::start));
    const float from = upright_ ? line.box.top : line.box.left;
    const float per_byte = (upright_ ? line.box.height() : line.box.width()) / kCacheLineBytes;
    const float first = std::round(from + per_byte * static_cast<float>(address - line.start));
    const float last =
        std::max(first + 2, std::round(from + per_byte * static_cast<float>(address - line.start + bytes)));
    return upright_ ? Rect{line.box.left, first, line.box.right, last}
                    : Rect{first, line.box.top, last, line.box.bottom};
  }

  /// Where a lane's link ends.
  ImVec2 port_of(std::uint32_t address, std::uint32_t bytes) const {
    const Rect line = box_of(address / kCacheLineBytes * kCacheLineBytes, kCacheLineBytes);
    return {box_of(address, bytes).centre().x, line.top};
  }

 private:
  bool upright_;
  std::vector<Line> lines_;
};

void draw_fold_mark(const Ui& ui, ImVec2 centre, float width) {
  const float pitch = std::min(ui.em(0.25F), 0.3F * width);
  const bool across = pitch >= ui.em(0.16F);
  for (const float offset : {-1.0F, 0.0F, 1.0F}) {
    const ImVec2 step = across ? ImVec2(pitch, 0) : ImVec2(0, ui.em(0.25F));
    ImGui::GetWindowDrawList()->AddCircleFilled(centre + step * offset, ui.em(0.07F), ui.theme().text);
  }
}

void draw_cache_lines(const Ui& ui, const ShownRequest& request, const Coalescing& moved,
                      const LineLayout& layout) {
  const Theme& theme = ui.theme();
  const std::uint32_t bytes = request.access.site().bytes;
  for (const std::uint32_t sector : std::span(moved.sectors).first(moved.sector_count))
    ui.fill(layout.box_of(sector * kSectorBytes, kSectorBytes), wasted_colour(theme));
  for_each_lane(request.served, [&](unsigned lane) {
    const Rect used = layout.box_of(request.access.address(lane), bytes);
    ui.fill(used, used_colour(theme));
    if (!layout.upright() && used.width() >= ui.em(0.2F))
      ui.fill({used.right - 1, used.top, used.right, used.bottom}, theme.category(0));
  });
  for (std::size_t i = 0; i < layout.lines().size(); ++i) {
    const LineLayout::Line& line = layout.lines()[i];
    for (std::uint32_t offset = kSectorBytes; offset < kCacheLineBytes; offset += kSectorBytes) {
      const Rect sector = layout.box_of(line.start + offset, kSectorBytes);
      ui.fill(layout.upright() ? Rect{sector.left, sector.top - 1, sector.right, sector.top}
                               : Rect{sector.left - ui.em(0.09F), sector.top, sector.left, sector.bottom},
              theme.text);
    }
    ui.outline(line.box.inset(-1), theme.text, 0, layout.upright() ? 0.05F : 0.09F);
    if (layout.skipped_before(i) == 0) continue;
    const float gap = line.box.left - layout.lines()[i - 1].box.right;
    draw_fold_mark(ui, {line.box.left - gap / 2, line.box.centre().y}, gap);
  }
  if (!has_lane(request.served, request.warp.lane)) return;
  const Rect selected = layout.box_of(request.access.address(request.warp.lane), bytes);
  ui.fill(selected, theme.text);
  ui.outline(selected.inset(-ui.em(0.12F)), theme.text, 0.1F, 0.09F);
}

/// The first element of each sector, or of each line, or of as many lines as there is room for.
void draw_line_starts(Ui& ui, const ShownRequest& request, const LineLayout& layout, Rect row) {
  const TextStyle style{.size = 0.8F, .colour = ui.theme().muted_text};
  const std::uint32_t step = layout.lines().size() <= 2 ? kSectorBytes : kCacheLineBytes;
  float free_from = row.left - 1;
  for (const LineLayout::Line& line : layout.lines()) {
    for (std::uint32_t address = line.start; address - line.start < kCacheLineBytes; address += step) {
      const auto place = element_at(request.warp.trace(), request.warp.log, address);
      if (!place) continue;
      const std::string text = element_name(*place, 1);
      const float left = layout.box_of(address, 1).left;
      const float right = left + ui.em(0.15F) + ui.text_width(text, style);
      if (left < free_from || right > row.right + ui.em(0.5F)) continue;
      ui.fill({left - 1, row.top, left, row.centre().y}, ui.theme().muted_text);
      ui.text({left + ui.em(0.15F), row.top, right, row.bottom}, text, style);
      free_from = right + ui.em(0.4F);
    }
  }
}

void draw_sector_legend(Ui& ui, const ShownRequest& request, const LineLayout& layout, Rect row) {
  const Theme& theme = ui.theme();
  legend_key(ui, row, used_colour(theme), "used");
  legend_key(ui, row, wasted_colour(theme), "moved, not used");
  ui.outline(legend_key(ui, row, theme.card, "not moved"), theme.text);
  bool folded = false;
  for (std::size_t i = 0; i < layout.lines().size(); ++i) folded = folded || layout.skipped_before(i) > 0;
  if (folded) draw_fold_mark(ui, legend_key(ui, row, theme.card, "lines left out").centre(), ui.em(0.7F));
  draw_absent_lane_keys(ui, request, row);
}

void draw_sector_figures(Ui& ui, const Coalescing& moved, Rect row) {
  const std::array<Statistic, 5> figures{
      {{grouped(moved.sector_count), moved.sector_count == 1 ? "sector of 32 bytes" : "sectors of 32 bytes"},
       {grouped(moved.cache_lines), moved.cache_lines == 1 ? "line of 128 bytes" : "lines of 128 bytes"},
       {grouped(moved.bytes_used), "bytes used"},
       {grouped(moved.bytes_moved()), "bytes moved"},
       {percent_text(moved.bytes_used, moved.bytes_moved()), "efficiency"}}};
  statistics(ui, row, figures);
}

}  // namespace

Explanation draw_coalescing(Ui& ui, const SelectedWarp& warp, Rect box) {
  const std::optional<ShownRequest> found = nearest_request(ui, warp, MemorySpace::Global, box);
  if (!found) return {.sentence = "There is no request to global memory to show."};
  const ShownRequest& request = *found;
  const Coalescing moved = coalescing_of(request.access);
  draw_request_heading(ui, request, box.cut_top(ui.em(kControlHeight), ui.em(0.15F)));
  if (moved.lanes != 0) draw_sector_figures(ui, moved, box.cut_bottom(ui.em(kStatisticsHeight), ui.em(0.2F)));
  Rect legend = box.cut_bottom(ui.em(1.1F), ui.em(0.15F));
  box.right -= ui.em(0.3F);

  Rect indices = box.cut_top(ui.em(0.95F), ui.em(0.1F));
  draw_row_name(ui, indices, "Element");
  draw_lane_numbers(ui, request, indices, [&](unsigned lane) {
    return element_at(warp.trace(), warp.log, request.access.address(lane)).value_or(ElementPlace{}).index();
  });
  Rect lanes = box.cut_top(ui.em(1.3F));
  draw_row_name(ui, lanes, "Lane");
  if (moved.lanes == 0) {
    placeholder(ui, box, "Every active lane was held back, so nothing moved.");
    draw_absent_lane_keys(ui, request, legend);
  } else {
    Rect starts = box.cut_bottom(ui.em(1.05F));
    const bool upright = moved.cache_lines > kMostLyingLines;
    Rect memory =
        box.cut_bottom(upright ? 0.68F * box.height() : std::min(0.42F * box.height(), ui.em(3.2F)));
    draw_row_name(ui, memory, "Memory");
    starts.left = memory.left;
    const LineLayout layout(ui, moved, memory);
    draw_lane_links(ui, request, lanes, [&](unsigned lane) {
      return layout.port_of(request.access.address(lane), request.access.site().bytes);
    });
    draw_cache_lines(ui, request, moved, layout);
    draw_line_starts(ui, request, layout, starts);
    draw_sector_legend(ui, request, layout, legend);
  }
  // Two tints in turn show which lanes share a sector.
  draw_request_lanes(ui, request, lanes, [&](unsigned lane) {
    const auto sectors = std::span(moved.sectors).first(moved.sector_count);
    const auto rank = std::ranges::lower_bound(sectors, request.access.address(lane) / kSectorBytes);
    const Colour tint = ui.theme().category(0);
    return (rank - sectors.begin()) % 2 == 0 ? tint : mix(tint, ui.theme().card, 0.55F);
  });
  return explain_coalescing(request, moved);
}

}  // namespace warpglass
