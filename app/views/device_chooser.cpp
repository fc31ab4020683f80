#include "app/views/device_chooser.hpp"

#include "app/views/device_menu.hpp"

namespace warpglass {

void DeviceChooser::draw(Ui& ui, Session& session, Rect box) {
  std::vector<Option> actions{{"remotes", "Remote devices…"}};
  for (const RemoteStatus& status : session.remotes().statuses()) {
    if (status.state != RemoteState::Connected)
      actions.push_back({"remotes." + status.name,
                         fmt::format("{}: {}", status.name, ui.translated(state_title(status.state)))});
  }
  if (const auto picked =
          device_menu(ui, "device", box, session.catalog(), session.device(), WithProfiles::No, actions)) {
    if (find_device(session.catalog(), *picked) != nullptr) {
      session.select_device(*picked);
    } else {
      dialog_.open();
    }
  }
  dialog_.draw(ui, session.remotes());
}

}  // namespace warpglass
