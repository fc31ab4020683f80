#pragma once

#include "app/views/accesses/accesses_lab.hpp"
#include "app/views/devices_page.hpp"
#include "app/views/editor/editor_lab.hpp"
#include "app/views/experiment_lab.hpp"
#include "app/views/occupancy/occupancy_lab.hpp"
#include "app/views/threads/threads_lab.hpp"
#include "app/views/tree/tree_lab.hpp"

namespace warpglass {

enum class Lab : std::uint8_t {
  Threads,
  Editor,
  Occupancy,
  Devices,
  Accesses,
  Tree,
  Gemm,
  Memory,
  MultiGpu,
  Lessons
};

Lab first_lab_for(const LaunchForm& form);

/// Every lab, which of them is open, and the ways from one to another.
class Labs {
 public:
  /// Unsaved text, recent files and tuning results are kept in `state_folder`.
  Labs(Session& session, const std::filesystem::path& state_folder);

  /// Before each frame.
  void update();
  void draw(Ui& ui, Rect area);
  /// Whether results are still to come for the open lab, apart from the session's launch.
  bool busy() const;

  Lab current() const { return lab_; }
  void open(Lab lab) { lab_ = lab; }
  /// Null unless the open lab is one.
  ExperimentLab* experiment_lab() const { return experiment_lab(lab_); }
  /// Opens it in the lab that it is for. False if it is no experiment's recording. A damaged one throws.
  bool open_experiment_recording(const std::filesystem::path& path);

  OpenDocument& document() { return document_; }
  EditorLab& editor() { return editor_; }
  ThreadsLab& threads() { return threads_; }
  AccessesLab& accesses() { return accesses_; }
  TreeLab& tree() { return tree_; }
  OccupancyLab& occupancy() { return occupancy_; }
  DevicesPage& devices() { return devices_; }

 private:
  ExperimentLab* experiment_lab(Lab lab) const;
  void draw_tree_lab(Ui& ui, Rect area);
  void settle_child(Ui& ui, Rect& area);

  Session& session_;
  Lab lab_;
  OpenDocument document_;
  EditorLab editor_{document_};
  ThreadsLab threads_;
  AccessesLab accesses_;
  TreeLab tree_;
  OccupancyLab occupancy_;
  DevicesPage devices_;
  std::map<Lab, std::unique_ptr<ExperimentLab>> experiment_labs_;
};

}  // namespace warpglass
