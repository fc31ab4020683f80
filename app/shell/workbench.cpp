#include "app/shell/workbench.hpp"

#include "app/shell/gui_context.hpp"
#include "app/views/device_menu.hpp"
#include "core/model/text.hpp"

namespace warpglass {
namespace {

/// Most launches end sooner, and saying "Running" for those would only flicker.
constexpr double kShowRunningAfterMs = 300;
constexpr std::array kLabNames{"Threads", "Editor", "Occupancy", "Devices", "Accesses"};

}  // namespace

void Workbench::draw_top_bar(Rect bar) {
  const Theme& theme = ui_.theme();
  ui_.fill(bar, theme.card);
  ui_.line({bar.left, bar.bottom}, bar.max(), theme.border);
  Rect row = bar.inset(ui_.em(0.75F), 0).with_height(ui_.em(kControlHeight));
  ui_.flow_text(row, "Warpglass", {.face = Face::Bold, .size = 1.25F});
  if (!session_.catalog_ready()) {
    ui_.text(row, "Looking for devices…", {.colour = theme.muted_text, .align = Align::Right});
    return;
  }

  const std::optional<ShownLaunch>& shown = session_.shown();
  if (lab_ == Lab::Occupancy) provenance_badge(ui_, row, Provenance::Modelled);
  if (lab_ == Lab::Threads || lab_ == Lab::Editor || lab_ == Lab::Accesses) {
    if (shown && is_translated(shown->result->trace)) badge(ui_, row, "Translated to CUDA", theme.advice);
    const bool current =
        shown && session_.device() != nullptr && shown->result->trace.device.id == session_.device()->id;
    if (current) {
      provenance_badge(ui_, row, shown->result->trace.provenance);
    } else if (shown) {
      // The menu beside the badge names a device that has not drawn this picture.
      const Trace& trace = shown->result->trace;
      badge(ui_, row, fmt::format("{} on {}", provenance_name(trace.provenance), trace.device.id),
            theme.advice);
    }
    const auto picked = device_menu(ui_, "device", row.cut_right(ui_.em(16), ui_.em(0.6F)),
                                    session_.catalog(), session_.device(), WithProfiles::No);
    if (picked) session_.select_device(*picked);
  }
  if (session_.busy_ms() > kShowRunningAfterMs) {
    if (button_at_right(ui_, "cancel", row, "Cancel")) session_.cancel();
    ui_.text(row, "Running…", {.colour = theme.muted_text, .align = Align::Right});
  }
}

void Workbench::draw_rail(Rect rail) {
  for (std::size_t i = 0; i < kLabNames.size(); ++i) {
    const auto lab = static_cast<Lab>(i);
    const Rect box = rail.cut_top(ui_.em(1.75F), ui_.em(0.2F));
    const bool by_key = ImGui::IsKeyChordPressed(int{ImGuiMod_Ctrl} | (ImGuiKey_1 + static_cast<int>(i)));
    if (hit_area(ui_, "lab." + lowercase(kLabNames.at(i)), box) || by_key) lab_ = lab;
    const bool open = lab == lab_;
    if (open || ImGui::IsItemHovered())
      ui_.fill(box, open ? ui_.theme().accent.fill : ui_.theme().empty_cell, kRounding);
    ui_.text(box.inset(ui_.em(0.45F), 0), kLabNames.at(i),
             {.face = open ? Face::Bold : Face::Regular,
              .colour = open ? ui_.theme().accent.text : ui_.theme().muted_text});
  }
}

void Workbench::build_frame() {
  document_.update();
  session_.update();
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  ui_.begin_frame(size);
  GuiContext::begin_frame();
  ImGui::SetNextWindowPos({0, 0});
  ImGui::SetNextWindowSize(size);
  ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
  ImGui::Begin("Warpglass", nullptr,
               ImGuiWindowFlags_NoDecoration | ImGuiWindowFlags_NoBackground | ImGuiWindowFlags_NoMove |
                   ImGuiWindowFlags_NoScrollWithMouse | ImGuiWindowFlags_NoBringToFrontOnFocus);
  ImGui::PopStyleVar();

  Rect area = Rect::sized({0, 0}, size);
  draw_top_bar(area.cut_top(ui_.em(2.1F)));
  area = area.inset(ui_.em(kCardGap));
  draw_rail(area.cut_left(ui_.em(5.1F), ui_.em(kCardGap)));
  switch (lab_) {
    case Lab::Threads:
      threads_.draw(ui_, session_, area);
      if (threads_.wants_editor()) lab_ = Lab::Editor;
      break;
    case Lab::Editor: editor_.draw(ui_, session_, area); break;
    case Lab::Accesses: accesses_.draw(ui_, session_, area); break;
    case Lab::Occupancy: occupancy_.draw(ui_, session_, area); break;
    case Lab::Devices: devices_.draw(ui_, session_, area); break;
  }
  if (document_.is_waiting_for_pause()) ui_.keep_animating();
  ImGui::End();
  GuiContext::end_frame();
}

}  // namespace warpglass
