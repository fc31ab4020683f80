#pragma once

#include "app/shell/lessons/view_plan.hpp"

namespace warpglass {

/// Sets the labs to a view, which takes several frames since the selection needs the run, and reads one back.
class ViewSetter {
 public:
  ViewSetter(Session& session, Labs& labs) : session_(session), labs_(labs) {}

  /// Gives the document in which a source file of the plan is to be edited.
  using DocumentMaker = std::function<Document(const SourceFile&)>;
  /// A lesson's view, whose source never takes the place of the user's document. Throws a `SettingError`.
  void show(ViewPlan plan, DocumentMaker make_document);
  /// The user's own view, whose source file becomes the open document.
  void reopen(ViewPlan plan);
  void update();
  void cancel() { stage_ = Stage::Done; }
  bool busy() const { return stage_ != Stage::Done; }
  /// What the run turned out to lack, such as the block to select.
  const std::optional<SettingError>& problem() const { return problem_; }

  /// A file is named by its path, even if it is unsaved. A device is named only if it is on this machine.
  ViewState capture() const;
  /// Leaves out a launch that no file holds.
  ViewState capture_to_reopen() const;

 private:
  enum class Stage : std::uint8_t { Start, SelectLaunch, SelectThread, Position, Done };

  void begin(ViewPlan plan);
  void start();
  void choose_device_to_measure();
  void run(LaunchForm form);
  void set_picture();
  void finish(Stage stage);
  void select_launch(ShownLaunch& shown);
  void select_thread(ShownLaunch& shown);
  void position(ShownLaunch& shown);
  void capture_run(ViewState& state) const;

  Session& session_;
  Labs& labs_;
  ViewPlan plan_;
  DocumentMaker make_document_;
  Stage stage_ = Stage::Done;
  std::optional<SettingError> problem_;
};

}  // namespace warpglass
