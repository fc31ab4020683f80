#include "app/shell/labs.hpp"

#include "app/views/tree/child_banner.hpp"

namespace warpglass {

Lab first_lab_for(const LaunchForm& form) {
  if (tree_example_in(form) != nullptr || (form.recording && form.recording->tree)) return Lab::Tree;
  if (form.gallery != nullptr || (form.recording && form.recording->accesses)) return Lab::Accesses;
  return form.file ? Lab::Editor : Lab::Threads;
}

Labs::Labs(Session& session, const std::filesystem::path& state_folder)
    : session_(session), lab_(first_lab_for(session.form())), document_(session, state_folder) {
  experiment_labs_[Lab::Gemm] = open_gemm_lab(session, state_folder);
  experiment_labs_[Lab::Memory] = open_memory_lab(session);
  experiment_labs_[Lab::MultiGpu] = open_multi_gpu_lab(session, state_folder);
}

void Labs::update() {
  document_.update();
  session_.update();
  for (const auto& [lab, experiments] : experiment_labs_) experiments->update();
}

bool Labs::busy() const {
  return experiment_lab() != nullptr && experiment_lab()->busy();
}

ExperimentLab* Labs::experiment_lab(Lab lab) const {
  const auto found = experiment_labs_.find(lab);
  return found == experiment_labs_.end() ? nullptr : found->second.get();
}

bool Labs::open_experiment_recording(const std::filesystem::path& path) {
  for (const auto& [lab, experiments] : experiment_labs_) {
    if (!experiments->open_recording(path)) continue;
    lab_ = lab;
    return true;
  }
  return false;
}

void Labs::draw_tree_lab(Ui& ui, Rect area) {
  const std::optional<TreeLab::Exit> exit = tree_.draw(ui, session_, area);
  if (!exit) return;
  lab_ = std::array{Lab::Editor, Lab::Threads, Lab::Accesses}.at(static_cast<std::size_t>(exit->to));
  if (lab_ == Lab::Threads) threads_.show(PictureKind::Grid);
  if (lab_ == Lab::Accesses) accesses_.show(AccessTab::Elements);
  if (auto& shown = session_.shown(); shown && exit->finding) accesses_.show_finding(*shown, *exit->finding);
}

// Only the Threads and Accesses labs show a child grid. The others are of the whole launch.
void Labs::settle_child(Ui& ui, Rect& area) {
  std::optional<ShownLaunch>& shown = session_.shown();
  if (!shown || !shown->child) return;
  const OpenChild child = *shown->child;
  const auto is_of_grid = [&] { return lab_ == Lab::Threads || lab_ == Lab::Accesses; };
  if (is_of_grid() && draw_child_banner(ui, *shown, area)) lab_ = Lab::Tree;
  if (lab_ == Lab::Tree) tree_.select(child.whole, child.id);
  if (!is_of_grid()) open_grid(*shown, 0);
}

void Labs::draw(Ui& ui, Rect area) {
  settle_child(ui, area);
  switch (lab_) {
    case Lab::Threads:
      threads_.draw(ui, session_, area);
      if (threads_.wants_editor()) lab_ = Lab::Editor;
      break;
    case Lab::Editor:
      editor_.draw(ui, session_, area);
      if (auto& shown = session_.shown();
          const auto finding = shown ? editor_.wanted_finding() : std::nullopt) {
        accesses_.show_finding(shown.value(), *finding);
        lab_ = Lab::Accesses;
      }
      break;
    case Lab::Accesses:
      accesses_.draw(ui, session_, area);
      if (accesses_.wants_editor()) lab_ = Lab::Editor;
      break;
    case Lab::Tree: draw_tree_lab(ui, area); break;
    case Lab::Occupancy: occupancy_.draw(ui, session_, area); break;
    case Lab::Devices: devices_.draw(ui, session_, area); break;
    case Lab::Gemm:
    case Lab::Memory:
    case Lab::MultiGpu:
      if (auto form = experiment_lab()->draw(ui, area)) {
        session_.edit(std::move(*form));
        session_.use_tracing_device();
        accesses_.show(AccessTab::Coalescing);
        lab_ = Lab::Accesses;
      }
      break;
    case Lab::Lessons: break;
  }
}

}  // namespace warpglass
