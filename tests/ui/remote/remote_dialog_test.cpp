#include <csignal>

#include "tests/support/stand_in_remote.hpp"
#include "tests/ui/window_driver.hpp"

namespace warpglass::test {

TEST_CASE("the dialog connects a remote through a queue, and the window outlives its link") {
  const StandInLauncher launcher(StandInLauncher::kQueueScript);
  WindowDriver window;
  window.choose("device", "remotes");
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
  window.choose("device", "cluster/opencl:0");
  CHECK(window.shows("Measured on cluster"));
  window.settle();

  kill(launcher.starts().at(1), SIGKILL);
  CHECK(window.shows("Link lost"));
  window.click("notice.action");
  CHECK(eventually([&] { return launcher.starts().size() == 3 && !window.is_showing("Link lost"); }));
}

TEST_CASE("the Memory and GEMM labs keep their results when the link drops, and lead back to it") {
  const StandInLauncher launcher(StandInLauncher::kQueueScript);
  WindowDriver window({"--launcher", launcher.path(), "--device", "cluster/opencl:0"});
  window.click("lab.memory");
  CHECK(window.shows("job 7 queued"));
  launcher.allocate();
  CHECK(window.shows("Measured on cluster"));
  window.click("memory.tab.sandbox");
  CHECK(window.shows("Step 5 of 5"));
  window.click("memory.allocate");
  CHECK(window.shows("Step 6 of 6"));

  kill(launcher.starts().at(0), SIGKILL);
  CHECK(window.shows("The last result is kept."));
  window.click("memory.allocate");
  window.settle();
  CHECK(window.is_showing("Step 6 of 6"));
  CHECK(launcher.starts().size() == 1);
  window.click("memory.retry");
  CHECK(window.shows("Step 5 of 5"));

  window.click("lab.gemm");
  CHECK(window.shows("Measured on"));
  kill(launcher.starts().at(1), SIGKILL);
  CHECK(window.shows("Link lost"));
  CHECK(window.is_showing("Measured on"));
  window.click("remote.state");
  window.click("remote.retry.cluster");
  CHECK(window.shows("Connected"));
}

}  // namespace warpglass::test
