#include "tests/support/support.hpp"
#include "tests/ui/window_driver.hpp"

namespace warpglass::test {

TEST_CASE_FIXTURE(WindowDriver,
                  "the Multi-GPU lab opens on a recording, and survives a live worker's death") {
  click("lab.multi-gpu");
  CHECK(shows("8 devices are"));
  click("split.map", 0.02, 0.02);
  CHECK(shows("Device 1 computed rows 0 to"));
  click("split.tab.projection");
  choose("split.profile", "rx580");
  CHECK(shows("comes from published figures"));

  for (const char* side : {"split.m", "split.n", "split.k"}) enter(side, "131");
  enter("split.workers", "2");
  click("split.run");
  CHECK(shows("131 × 131 × 131"));
  click("split.kill");
  CHECK(shows("died. Its tiles were redone, and C is right."));
}

}  // namespace warpglass::test
