#include "app/shell/workbench.hpp"

#include "app/shell/gui_context.hpp"
#include "app/views/device_menu.hpp"
#include "app/views/findings_list.hpp"
#include "core/model/text.hpp"
#include "core/recording/recording.hpp"

namespace warpglass {
namespace {

/// Most launches end sooner, and saying "Running" for those would only flicker.
constexpr double kShowRunningAfterMs = 300;
/// In the order of `Lab`, and of the keys Ctrl+1 and on.
constexpr std::array kLabNames{"Threads",     "Editor", "Occupancy", "Devices",   "Accesses",
                               "Launch tree", "GEMM",   "Memory",    "Multi-GPU", "Lessons"};
constexpr std::array kRailOrder{Lab::Threads,  Lab::Accesses, Lab::Tree,      Lab::Gemm,    Lab::Memory,
                                Lab::MultiGpu, Lab::Editor,   Lab::Occupancy, Lab::Devices, Lab::Lessons};

}  // namespace

Workbench::Workbench(Session& session, const std::filesystem::path& state_folder,
                     const Preferences& preferences)
    : session_(session), preferences_(preferences), labs_(session, state_folder) {}

void Workbench::open_file(const std::filesystem::path& path) {
  if (!is_recording(path)) {
    labs_.editor().open_file(path);
    labs_.open(Lab::Editor);
  } else if (recordings_.open(path)) {
    labs_.open(first_lab_for(session_.form()));
  }
}

void Workbench::draw_provenance(Rect& row) {
  const std::optional<ShownLaunch>& shown = session_.shown();
  if (!shown) return;
  const Theme& theme = ui_.theme();
  const Trace& trace = shown->result->trace;
  if (is_translated(trace)) badge(ui_, row, "Translated to CUDA", theme.advice);
  if (session_.form().recording && !session_.busy()) {
    const bool simulated = trace.provenance == Provenance::Simulated;
    badge(ui_, row,
          simulated ? "Recording, simulated on " + trace.device.id : "Recorded on " + trace.device.name,
          theme.modelled);
  } else if (session_.device() != nullptr && trace.device.id == session_.device()->id) {
    provenance_badge(ui_, row, trace.provenance);
  } else {
    // The menu beside the badge names a device that has not drawn this picture.
    badge(ui_, row, fmt::format("{} on {}", provenance_name(trace.provenance), trace.device.id),
          theme.advice);
  }
}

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
  if (labs_.current() == Lab::Occupancy) provenance_badge(ui_, row, Provenance::Modelled);
  if (const ExperimentLab* lab = labs_.experiment_lab()) {
    for (const PictureSource& source : lab->sources()) {
      if (source.provenance == Provenance::Recorded) {
        badge(ui_, row, "Recorded on " + source.device_name, theme.modelled);
      } else {
        provenance_badge(ui_, row, source.provenance);
      }
    }
  } else if (labs_.current() != Lab::Occupancy && labs_.current() != Lab::Devices) {
    // The three ways are not of the session's run, and state their own source.
    if (labs_.current() != Lab::Tree || labs_.tree().tab() != TreeTab::ThreeWays) draw_provenance(row);
    if (!session_.form().recording) {
      const auto picked = device_menu(ui_, "device", row.cut_right(ui_.em(16), ui_.em(0.6F)),
                                      session_.catalog(), session_.device(), WithProfiles::No);
      if (picked) session_.select_device(*picked);
    }
    recordings_.draw_menu(ui_, row);
    const std::string faults = shown && labs_.current() != Lab::Accesses && labs_.current() != Lab::Tree &&
                                       shown->result->trace.accesses && !session_.shows_earlier_launch()
                                   ? findings_summary(shown->result->findings, Severity::Warning)
                                   : "";
    if (!faults.empty() && button_at_right(ui_, "findings", row, faults, ButtonLook::Primary)) {
      labs_.open(Lab::Accesses);
      labs_.accesses().show(AccessTab::Findings);
    }
  }
  if (session_.busy_ms() > kShowRunningAfterMs) {
    if (button_at_right(ui_, "cancel", row, "Cancel")) session_.cancel();
    ui_.text(row, "Running…", {.colour = theme.muted_text, .align = Align::Right});
  }
}

void Workbench::draw_rail(Rect rail) {
  for (const Lab lab : kRailOrder) {
    const auto i = static_cast<std::size_t>(lab);
    const Rect box = rail.cut_top(ui_.em(1.75F), ui_.em(0.2F));
    const bool by_key =
        ImGui::IsKeyChordPressed(int{ImGuiMod_Ctrl} | (ImGuiKey_0 + static_cast<int>((i + 1) % 10)));
    if (hit_area(ui_, lab == Lab::Tree ? "lab.tree" : "lab." + lowercase(kLabNames.at(i)), box) || by_key) {
      labs_.open(lab);
      if (lab == Lab::Accesses) prepare_for_accesses(session_);
    }
    if (lab != labs_.current()) tooltip(ui_, fmt::format("Ctrl+{}", (i + 1) % 10));
    const bool open = lab == labs_.current();
    if (open || ImGui::IsItemHovered())
      ui_.fill(box, open ? ui_.theme().accent.fill : ui_.theme().empty_cell, kRounding);
    ui_.text(box.inset(ui_.em(0.45F), 0), kLabNames.at(i),
             {.face = open ? Face::Bold : Face::Regular,
              .colour = open ? ui_.theme().accent.text : ui_.theme().muted_text});
  }
}

void Workbench::build_frame() {
  labs_.update();
  const ImVec2 size = ImGui::GetIO().DisplaySize;
  ui_.set_theme(theme_named(preferences_.theme));
  ui_.translator().set_language(preferences_.language);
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
  recordings_.draw_news(ui_, area);
  labs_.draw(ui_, area);
  if (recordings_.draw_dialog(ui_)) labs_.open(first_lab_for(session_.form()));
  if (labs_.document().is_waiting_for_pause()) ui_.keep_animating();
  ImGui::End();
  GuiContext::end_frame();
}

}  // namespace warpglass
