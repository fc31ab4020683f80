#include <csignal>

#include "tests/support/stand_in_remote.hpp"
#include "tests/ui/window_driver.hpp"

namespace warpglass::test {

TEST_CASE("the dialog connects a remote through a queue, and the window outlives its link") {
  const StandInLauncher launcher(StandInLauncher::kQueueScript);
  WindowDriver window;
  window.click("lab.devices");
  window.click("devices.remotes");
  window.enter("remote.launcher", "'" + launcher.path());
  CHECK(window.shows("quote that is not closed"));
  window.enter("remote.launcher", launcher.path());
  CHECK(window.shows("job 7 queued"));
  window.click("remote.stop.cluster");
  CHECK(window.shows("Disconnected"));
  CHECK(eventually([&] { return !is_running(launcher.starts().at(0)); }));

  launcher.allocate();
  window.click("remote.retry.cluster");
  CHECK(window.shows("cluster/opencl:0"));
  window.click("remote.close");
  window.click("lab.threads");
  window.choose("device", "cluster/opencl:0");
  CHECK(window.shows("cluster/opencl:0"));
  window.settle();

  kill(launcher.starts().at(1), SIGKILL);
  CHECK(window.shows("Link lost"));
  window.click("notice.action");
  CHECK(eventually([&] { return launcher.starts().size() == 3 && !window.is_showing("Link lost"); }));
}

}  // namespace warpglass::test
