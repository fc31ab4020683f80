#include "app/shell/workbench.hpp"

#include "app/shell/gui_context.hpp"
#include "app/views/device_menu.hpp"
#include "app/views/findings_list.hpp"
#include "app/views/tree/child_banner.hpp"
#include "core/model/text.hpp"
#include "core/recording/recording.hpp"

namespace warpglass {
namespace {

/// Most launches end sooner, and saying "Running" for those would only flicker.
constexpr double kShowRunningAfterMs = 300;
/// In the order of `Lab`, and of the keys Ctrl+1 and on.
constexpr std::array kLabNames{"Threads", "Editor", "Occupancy", "Devices", "Accesses", "Launch tree"};
constexpr std::array kRailOrder{Lab::Threads, Lab::Accesses,  Lab::Tree,
                                Lab::Editor,  Lab::Occupancy, Lab::Devices};

Lab first_lab_for(const LaunchForm& form) {
  if (tree_example_in(form) != nullptr || (form.recording && form.recording->tree)) return Lab::Tree;
  if (form.gallery != nullptr || (form.recording && form.recording->accesses)) return Lab::Accesses;
  return form.file ? Lab::Editor : Lab::Threads;
}

}  // namespace

Workbench::Workbench(Session& session, const std::filesystem::path& state_folder)
    : session_(session), lab_(first_lab_for(session.form())), document_(session, state_folder) {}

void Workbench::open_file(const std::filesystem::path& path) {
  if (!is_recording(path)) {
    editor_.open_file(path);
    lab_ = Lab::Editor;
  } else if (recordings_.open(path)) {
    lab_ = first_lab_for(session_.form());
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
  if (lab_ == Lab::Occupancy) provenance_badge(ui_, row, Provenance::Modelled);
  if (lab_ != Lab::Occupancy && lab_ != Lab::Devices) {
    // The three ways are not of the session's run, and state their own source.
    if (lab_ != Lab::Tree || tree_.tab() != TreeTab::ThreeWays) draw_provenance(row);
    if (!session_.form().recording) {
      const auto picked = device_menu(ui_, "device", row.cut_right(ui_.em(16), ui_.em(0.6F)),
                                      session_.catalog(), session_.device(), WithProfiles::No);
      if (picked) session_.select_device(*picked);
    }
    recordings_.draw_menu(ui_, row);
    const std::string faults = shown && lab_ != Lab::Accesses && lab_ != Lab::Tree &&
                                       shown->result->trace.accesses && !session_.shows_earlier_launch()
                                   ? findings_summary(shown->result->findings, Severity::Warning)
                                   : "";
    if (!faults.empty() && button_at_right(ui_, "findings", row, faults, ButtonLook::Primary)) {
      lab_ = Lab::Accesses;
      accesses_.show(AccessTab::Findings);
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
    const bool by_key = ImGui::IsKeyChordPressed(int{ImGuiMod_Ctrl} | (ImGuiKey_1 + static_cast<int>(i)));
    if (hit_area(ui_, lab == Lab::Tree ? "lab.tree" : "lab." + lowercase(kLabNames.at(i)), box) || by_key) {
      lab_ = lab;
      if (lab == Lab::Accesses) prepare_for_accesses(session_);
    }
    if (lab != lab_) tooltip(ui_, fmt::format("Ctrl+{}", i + 1));
    const bool open = lab == lab_;
    if (open || ImGui::IsItemHovered())
      ui_.fill(box, open ? ui_.theme().accent.fill : ui_.theme().empty_cell, kRounding);
    ui_.text(box.inset(ui_.em(0.45F), 0), kLabNames.at(i),
             {.face = open ? Face::Bold : Face::Regular,
              .colour = open ? ui_.theme().accent.text : ui_.theme().muted_text});
  }
}

void Workbench::draw_tree_lab(Rect area) {
  const std::optional<TreeLab::Exit> exit = tree_.draw(ui_, session_, area);
  if (!exit) return;
  lab_ = std::array{Lab::Editor, Lab::Threads, Lab::Accesses}.at(static_cast<std::size_t>(exit->to));
  if (lab_ == Lab::Threads) threads_.show(PictureKind::Grid);
  if (lab_ == Lab::Accesses) accesses_.show(AccessTab::Elements);
  if (auto& shown = session_.shown(); shown && exit->finding) accesses_.show_finding(*shown, *exit->finding);
}

// Only the Threads and Accesses labs show a child grid. The others are of the whole launch.
void Workbench::settle_child(Rect& area) {
  std::optional<ShownLaunch>& shown = session_.shown();
  if (!shown || !shown->child) return;
  const OpenChild child = *shown->child;
  const auto is_of_grid = [&] { return lab_ == Lab::Threads || lab_ == Lab::Accesses; };
  if (is_of_grid() && draw_child_banner(ui_, *shown, area)) lab_ = Lab::Tree;
  if (lab_ == Lab::Tree) tree_.select(child.whole, child.id);
  if (!is_of_grid()) open_grid(*shown, 0);
}

void Workbench::draw_lab(Rect area) {
  settle_child(area);
  switch (lab_) {
    case Lab::Threads:
      threads_.draw(ui_, session_, area);
      if (threads_.wants_editor()) lab_ = Lab::Editor;
      break;
    case Lab::Editor:
      editor_.draw(ui_, session_, area);
      if (auto& shown = session_.shown();
          const auto finding = shown ? editor_.wanted_finding() : std::nullopt) {
        accesses_.show_finding(shown.value(), *finding);
        lab_ = Lab::Accesses;
      }
      break;
    case Lab::Accesses:
      accesses_.draw(ui_, session_, area);
      if (accesses_.wants_editor()) lab_ = Lab::Editor;
      break;
    case Lab::Tree: draw_tree_lab(area); break;
    case Lab::Occupancy: occupancy_.draw(ui_, session_, area); break;
    case Lab::Devices: devices_.draw(ui_, session_, area); break;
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
  recordings_.draw_news(ui_, area);
  draw_lab(area);
  if (recordings_.draw_dialog(ui_)) lab_ = first_lab_for(session_.form());
  if (document_.is_waiting_for_pause()) ui_.keep_animating();
  ImGui::End();
  GuiContext::end_frame();
}

}  // namespace warpglass
