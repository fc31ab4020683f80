#pragma once

#include "app/session/session.hpp"
#include "app/views/remote_dialog.hpp"

namespace warpglass {

/// The top bar's menu of the device that runs launches. It also leads to the dialog of remotes.
class DeviceChooser {
 public:
  void draw(Ui& ui, Session& session, Rect box);

 private:
  RemoteDialog dialog_;
};

}  // namespace warpglass
