#include "app/widgets/theme.hpp"

#include <implot.h>

#include <algorithm>

namespace warpglass {

Colour mix(Colour from, Colour to, float amount) {
  // Two channels at a time: pictures call this for each of tens of thousands of cells.
  constexpr Colour kAlternate = 0x00FF00FF;
  const auto weight = static_cast<Colour>(amount * 256);
  const auto blend = [&](Colour a, Colour b) {
    return (((a & kAlternate) * (256 - weight) + (b & kAlternate) * weight) >> 8U) & kAlternate;
  };
  return blend(from, to) | (blend(from >> 8U, to >> 8U) << 8U);
}

Colour Theme::along_ramp(double fraction) const {
  const double position = std::clamp(fraction, 0.0, 1.0) * static_cast<double>(ramp.size() - 1);
  const std::size_t below = std::min(static_cast<std::size_t>(position), ramp.size() - 2);
  return mix(ramp[below], ramp[below + 1], static_cast<float>(position - static_cast<double>(below)));
}

Colour Theme::text_on(Colour fill) const {
  const ImVec4 channels = ImGui::ColorConvertU32ToFloat4(fill);
  return 0.2126F * channels.x + 0.7152F * channels.y + 0.0722F * channels.z < 0.5F ? on_dark : text;
}

void apply_theme(const Theme& theme, float em) {
  const auto vec = ImGui::ColorConvertU32ToFloat4;
  ImGuiStyle& style = ImGui::GetStyle();
  style.FontSizeBase = em;
  style.WindowPadding = {0.4F * em, 0.4F * em};
  style.FramePadding = {0.4F * em, 0.2F * em};
  style.ItemSpacing = {0.4F * em, 0.3F * em};
  style.CellPadding = {0.35F * em, 0.12F * em};
  style.PopupRounding = style.FrameRounding = style.GrabRounding = 0.3F * em;
  style.ScrollbarSize = 0.55F * em;
  style.GrabMinSize = 0.8F * em;
  style.WindowBorderSize = 0;
  const auto paint = [&](Colour colour, std::initializer_list<ImGuiCol> parts) {
    for (const ImGuiCol part : parts) style.Colors[part] = vec(colour);
  };
  paint(theme.text, {ImGuiCol_Text, ImGuiCol_InputTextCursor});
  paint(theme.muted_text, {ImGuiCol_TextDisabled, ImGuiCol_ScrollbarGrabActive});
  paint(theme.veil, {ImGuiCol_ModalWindowDimBg});
  paint(theme.page, {ImGuiCol_WindowBg});
  paint(theme.card, {ImGuiCol_PopupBg, ImGuiCol_TableHeaderBg, ImGuiCol_TableRowBg});
  paint(theme.well,
        {ImGuiCol_FrameBg, ImGuiCol_FrameBgHovered, ImGuiCol_FrameBgActive, ImGuiCol_TableRowBgAlt});
  paint(theme.border, {ImGuiCol_Border, ImGuiCol_TableBorderLight, ImGuiCol_TableBorderStrong});
  paint(theme.faint, {ImGuiCol_ScrollbarGrab, ImGuiCol_ScrollbarGrabHovered});
  paint(theme.accent.fill, {ImGuiCol_Header, ImGuiCol_HeaderHovered, ImGuiCol_HeaderActive});
  paint(theme.accent.text, {ImGuiCol_SliderGrab, ImGuiCol_SliderGrabActive, ImGuiCol_NavCursor});
  paint(theme.category(0), {ImGuiCol_TextSelectedBg});
  paint(IM_COL32_BLACK_TRANS, {ImGuiCol_ChildBg, ImGuiCol_ScrollbarBg});

  ImPlotStyle& plots = ImPlot::GetStyle();
  plots.PlotPadding = {0.3F * em, 0.15F * em};
  plots.LabelPadding = {0.2F * em, 0.1F * em};
  plots.PlotMinSize = {em, em};
  plots.LineWeight = 0.11F * em;
  plots.Colors[ImPlotCol_FrameBg] = plots.Colors[ImPlotCol_PlotBg] = vec(theme.card);
  plots.Colors[ImPlotCol_PlotBorder] = plots.Colors[ImPlotCol_AxisGrid] = vec(theme.border);
  plots.Colors[ImPlotCol_AxisText] = vec(theme.muted_text);
  plots.Colors[ImPlotCol_AxisBgHovered] = plots.Colors[ImPlotCol_AxisBgActive] = vec(theme.card);
}

}  // namespace warpglass
