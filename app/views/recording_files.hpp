#pragma once

#include "app/editor/file_dialog.hpp"
#include "app/session/session.hpp"

namespace warpglass {

/// Saves the launch on screen as a recording, and opens one.
class RecordingFiles {
 public:
  explicit RecordingFiles(Session& session) : session_(session) {}

  /// Cut off the right of `row`.
  void draw_menu(Ui& ui, Rect& row);
  /// What became of the last file, if that needs saying, cut off the bottom of `area`.
  void draw_news(Ui& ui, Rect& area);
  /// True in the frame in which it opened a recording.
  bool draw_dialog(Ui& ui);

  /// False if the file was refused. The news then says why, and the session is as it was.
  bool open(const std::filesystem::path& path);

 private:
  void ask_to_open();
  void ask_to_save();

  struct News {
    bool is_bad = false;
    std::string title;
    std::string body;
  };

  Session& session_;
  FileDialog dialog_;
  FilePurpose purpose_ = FilePurpose::Open;
  std::filesystem::path folder_;
  std::optional<News> news_;
};

}  // namespace warpglass
