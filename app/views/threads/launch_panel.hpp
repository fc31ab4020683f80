#pragma once

#include "app/session/session.hpp"
#include "app/widgets/panels.hpp"

namespace warpglass {

/// The kernel's code, the launch's fields, and what there is to say about the launch.
class LaunchPanel {
 public:
  void draw(Ui& ui, Session& session, Rect box);

 private:
  void draw_fields(Ui& ui, LaunchForm& form, Rect box);
  void draw_copy_row(Ui& ui, const LaunchForm& form, const LaunchRequest& request, Rect row);
  void draw_code(Ui& ui, LaunchForm& form, const ProgramSource& source, Rect box);

  std::string typing_error_;
  bool shows_header_ = false;
  std::string copied_;
  Dim3 remembered_data_{32, 10};
};

}  // namespace warpglass
