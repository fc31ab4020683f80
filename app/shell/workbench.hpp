#pragma once

#include "app/shell/labs.hpp"
#include "app/shell/preferences.hpp"
#include "app/views/recording_files.hpp"

namespace warpglass {

/// Everything inside the window: the top bar, the rail of labs, and the open lab.
class Workbench {
 public:
  /// Needs a `GuiContext` that outlives it. Unsaved text and recent files are kept in `state_folder`.
  Workbench(Session& session, const std::filesystem::path& state_folder, const Preferences& preferences = {});

  /// Builds one frame, at ImGui's display size.
  void build_frame();

  /// Whether the open file has changed on disk, so that a frame is due.
  bool poll_files() { return labs_.document().update(); }
  /// A source file or a recording. A failure is shown in the window.
  void open_file(const std::filesystem::path& path);

  Preferences& preferences() { return preferences_; }
  Labs& labs() { return labs_; }
  bool busy() const { return session_.busy() || labs_.busy(); }
  const Ui& ui() const { return ui_; }

 private:
  void draw_top_bar(Rect bar);
  void draw_provenance(Rect& row);
  void draw_rail(Rect rail);

  Session& session_;
  Preferences preferences_;
  Ui ui_;
  Labs labs_;
  RecordingFiles recordings_{session_};
};

}  // namespace warpglass
