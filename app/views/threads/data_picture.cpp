#include "app/views/threads/data_picture.hpp"

#include <cmath>

#include "app/widgets/panels.hpp"
#include "core/analysis/coverage.hpp"
#include "core/model/text.hpp"

namespace warpglass {
namespace {

constexpr float kLineHeight = 1.05F;
/// A picture more lopsided than this is stretched, or one of its sides would vanish.
constexpr double kMostLopsided = 6;

/// Maps thread positions on x and y to the screen.
struct Plane {
  ImVec2 origin;
  double scale_x = 1;
  double scale_y = 1;

  ImVec2 at(double x, double y) const {
    return origin + ImVec2(static_cast<float>(x * scale_x), static_cast<float>(y * scale_y));
  }
  Rect box(double left, double top, double right, double bottom) const {
    const ImVec2 low = at(left, top);
    const ImVec2 high = at(right, bottom);
    return {low.x, low.y, high.x, high.y};
  }
};

Plane fit_plane(Rect box, double width, double height) {
  const double shape = std::clamp(width / height, 1 / kMostLopsided, kMostLopsided);
  const auto shown_height = static_cast<float>(std::min<double>(box.height(), box.width() / shape));
  const auto shown_width = static_cast<float>(shown_height * shape);
  return {.origin = box.centre() - ImVec2(shown_width, shown_height) / 2,
          .scale_x = shown_width / width,
          .scale_y = shown_height / height};
}

/// Stripes, so that colour is not the only cue. A sliver is widened until it can be seen.
void hatch(const Ui& ui, Rect box, Tone tone) {
  if (box.width() <= 0 || box.height() <= 0) return;
  box.right = std::max(box.right, box.left + ui.em(0.12F));
  box.bottom = std::max(box.bottom, box.top + ui.em(0.12F));
  ui.fill(box, tone.fill);
  const ClipScope clip(box);
  const float spacing = ui.em(0.4F);
  for (int stripe = 0; spacing * static_cast<float>(stripe) < box.width() + box.height(); ++stripe) {
    const float x = box.left + spacing * static_cast<float>(stripe);
    ui.line({x, box.top}, {x - box.height(), box.bottom}, tone.text);
  }
}

/// The part of the first extent that lies outside the second.
void hatch_excess(const Ui& ui, const Plane& plane, ImVec2 outer, ImVec2 inner, Tone tone) {
  hatch(ui, {inner.x, plane.origin.y, outer.x, outer.y}, tone);
  hatch(ui, {plane.origin.x, inner.y, std::min(inner.x, outer.x), outer.y}, tone);
}

void draw_block_edges(const Ui& ui, const Plane& plane, const LaunchConfig& launch, ImVec2 grid_end) {
  const Colour colour = mix(ui.theme().category(0), ui.theme().text, 0.3F);
  const double least = ui.em(0.17F);
  if (launch.block.x * plane.scale_x >= least) {
    for (std::uint32_t i = 1; i < launch.grid.x; ++i) {
      const float x = std::round(plane.at(double{1} * i * launch.block.x, 0).x);
      ui.fill({x, plane.origin.y, x + 1, grid_end.y}, colour);
    }
  }
  if (launch.block.y * plane.scale_y >= least) {
    for (std::uint32_t i = 1; i < launch.grid.y; ++i) {
      const float y = std::round(plane.at(0, double{1} * i * launch.block.y).y);
      ui.fill({plane.origin.x, y, grid_end.x, y + 1}, colour);
    }
  }
  ui.outline({plane.origin.x, plane.origin.y, grid_end.x, grid_end.y}, ui.theme().text);
}

Tone surplus_tone(const Theme& theme) {
  return {theme.advice.text, theme.category(1)};
}

void draw_key(Ui& ui, Rect row, Dim3 data, Coverage coverage) {
  const auto swatch = [&] { return row.cut_left(ui.em(0.8F), ui.em(0.25F)).with_height(ui.em(0.8F)); };
  const TextStyle style{.size = kSmallText};
  ui.fill(swatch(), ui.theme().category(0));
  ui.flow_text(row, counted(volume(data) - coverage.uncovered_elements, "element") + " with a thread", style,
               0.7F);
  if (coverage.surplus_threads > 0) {
    hatch(ui, swatch(), surplus_tone(ui.theme()));
    ui.flow_text(row, counted(coverage.surplus_threads, "surplus thread"), style, 0.7F);
  }
  if (coverage.uncovered_elements > 0) {
    hatch(ui, swatch(), ui.theme().bad);
    ui.flow_text(row, grouped(coverage.uncovered_elements) + " without one", style);
  }
}

void draw_arithmetic(Ui& ui, Rect& box, const LaunchConfig& launch, Dim3 data) {
  const int axes = std::max({rank(data), rank(launch.grid), rank(launch.block)});
  ui.text(box.cut_bottom(ui.em(1.3F)),
          fmt::format("{} = {} of {} = {}", extent_text(launch.grid, std::max(axes, 2)),
                      counted(volume(launch.grid), "block"), grouped(volume(launch.block)),
                      counted(thread_count(launch), "thread")),
          {.face = Face::Bold});
  Rect lines = box.cut_bottom(ui.em(kLineHeight) * static_cast<float>(axes), ui.em(0.2F));
  for (const Axis axis : std::span(kAxes).first(axes)) {
    ui.text(lines.cut_top(ui.em(kLineHeight)),
            fmt::format("{}: {}", axis_name(axis),
                        rounding_text(data[axis], launch.block[axis], launch.grid[axis])),
            {.face = Face::Mono, .size = 0.95F});
  }
}

void select_at(const ThreadPicture& picture, const Plane& plane, ImVec2 pixel) {
  const LaunchConfig& launch = picture.painter.launch();
  const auto select = [&](Axis axis, double position) {
    const double last = double{1} * launch.grid[axis] * launch.block[axis] - 1;
    const auto whole = static_cast<std::uint64_t>(std::clamp(position, 0.0, last));
    picture.shown.selection.block[axis] = static_cast<std::uint32_t>(whole / launch.block[axis]);
    picture.shown.selection.thread[axis] = static_cast<std::uint32_t>(whole % launch.block[axis]);
  };
  select(Axis::X, (pixel.x - plane.origin.x) / plane.scale_x);
  select(Axis::Y, (pixel.y - plane.origin.y) / plane.scale_y);
}

}  // namespace

std::string rounding_text(std::uint32_t data, std::uint32_t block, std::uint32_t grid) {
  const std::uint64_t needed = divide_rounding_up(data, block);
  std::string text = fmt::format("{} / {} = ", data, block);
  if (data % block != 0) {
    const std::uint64_t hundredths = std::uint64_t{data % block} * 100;
    const bool exact = hundredths % block == 0;
    std::string decimals = fmt::format("{:02}", hundredths / block);
    if (exact && decimals.back() == '0') decimals.pop_back();
    text += fmt::format("{}.{}{}, rounded up to ", data / block, decimals, exact ? "" : "…");
  }
  text += counted(needed, "block");
  return grid == needed ? text : fmt::format("{}; the grid has {}", text, grouped(grid));
}

void draw_data_picture(const ThreadPicture& picture, Rect box) {
  Ui& ui = picture.ui;
  if (!picture.shown.data) {
    placeholder(ui, box, "Tick Data, at the left, and give a size to see the grid laid over it.");
    return;
  }
  const Dim3 data = *picture.shown.data;
  const LaunchConfig& launch = picture.painter.launch();
  draw_arithmetic(ui, box, launch, data);
  draw_key(ui, box.cut_bottom(ui.em(1.2F), ui.em(0.3F)), data, compute_coverage(launch, data));

  const Selection& selection = picture.shown.selection;
  const DataPosition position = data_position(selection.block, selection.thread, launch.block);
  if (data.z > 1 || position[2] > 0) {
    ui.text(box.cut_top(ui.em(1)), fmt::format("The plane z = {}", position[2]),
            {.size = kSmallText, .align = Align::Centre});
  }
  const double threads_x = double{1} * launch.grid.x * launch.block.x;
  const double threads_y = double{1} * launch.grid.y * launch.block.y;
  const Plane plane = fit_plane(box.inset(ui.em(0.3F)), std::max<double>(threads_x, data.x),
                                std::max<double>(threads_y, data.y));
  const ImVec2 grid_end = plane.at(threads_x, threads_y);
  const ImVec2 data_end = position[2] < data.z ? plane.at(data.x, data.y) : plane.origin;
  ui.fill({plane.origin.x, plane.origin.y, data_end.x, data_end.y}, ui.theme().category(0));
  hatch_excess(ui, plane, grid_end, data_end, surplus_tone(ui.theme()));
  hatch_excess(ui, plane, data_end, grid_end, ui.theme().bad);
  draw_block_edges(ui, plane, launch, grid_end);

  const auto x = static_cast<double>(position[0]);
  const auto y = static_cast<double>(position[1]);
  draw_selection_mark(ui, plane.box(x, y, x + 1, y + 1));
  if (hit_area(ui, picture.name + ".data", plane.box(0, 0, threads_x, threads_y)))
    select_at(picture, plane, ImGui::GetMousePos());
}

}  // namespace warpglass
