#pragma once

#include "app/views/accesses/accesses_lab.hpp"
#include "app/views/devices_page.hpp"
#include "app/views/editor/editor_lab.hpp"
#include "app/views/occupancy/occupancy_lab.hpp"
#include "app/views/recording_files.hpp"
#include "app/views/threads/threads_lab.hpp"
#include "app/views/tree/tree_lab.hpp"

namespace warpglass {

enum class Lab : std::uint8_t { Threads, Editor, Occupancy, Devices, Accesses, Tree };

/// Everything inside the window: the top bar, the rail of labs, and the open lab.
class Workbench {
 public:
  /// Needs a `GuiContext` that outlives it. Unsaved text and recent files are kept in `state_folder`.
  Workbench(Session& session, const std::filesystem::path& state_folder);

  /// Builds one frame, at ImGui's display size.
  void build_frame();

  /// Whether the open file has changed on disk, so that a frame is due.
  bool poll_files() { return document_.update(); }
  /// A source file or a recording. A failure is shown in the window.
  void open_file(const std::filesystem::path& path);

  void open(Lab lab) { lab_ = lab; }
  EditorLab& editor() { return editor_; }
  ThreadsLab& threads() { return threads_; }
  AccessesLab& accesses() { return accesses_; }
  TreeLab& tree() { return tree_; }
  OccupancyLab& occupancy() { return occupancy_; }
  DevicesPage& devices() { return devices_; }
  const Ui& ui() const { return ui_; }

 private:
  void draw_top_bar(Rect bar);
  void draw_provenance(Rect& row);
  void draw_rail(Rect rail);
  void draw_lab(Rect area);
  void draw_tree_lab(Rect area);
  void settle_child(Rect& area);

  Session& session_;
  Ui ui_;
  Lab lab_;
  OpenDocument document_;
  EditorLab editor_{document_};
  ThreadsLab threads_;
  AccessesLab accesses_;
  TreeLab tree_;
  OccupancyLab occupancy_;
  DevicesPage devices_;
  RecordingFiles recordings_{session_};
};

}  // namespace warpglass
