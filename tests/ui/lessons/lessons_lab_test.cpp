#include "tests/support/support.hpp"
#include "tests/ui/window_driver.hpp"

namespace warpglass::test {
namespace {

TEST_CASE("a lesson plays from the list, through a prediction, to a task") {
  WindowDriver window;
  window.click("lab.lessons");
  window.click("lesson.covering-data");
  CHECK(window.shows("Predict"));
  CHECK_FALSE(window.is_showing("surplus"));
  window.click("lesson.reveal");
  CHECK(window.shows("56 surplus threads"));
  for (int press = 0; press < 5; ++press) window.click("lesson.next");
  CHECK(window.shows("square.cu"));
  window.click("lesson.check");
  CHECK(window.shows("Try 2 of 3 failed"));
  window.click("lesson.news");
  CHECK(window.shows("136 never written"));
  window.click("lesson.close");
  CHECK(window.shows("Open a lesson"));
}

TEST_CASE("a view is added as a step, and its lesson asks before it runs") {
  WindowDriver window({"thread-id", "--device", "sim", "--grid", "5", "--block", "7"});
  CHECK(window.shows("35"));
  const std::filesystem::path file = window.folder() / "talk.lesson";
  window.click("add-step");
  window.click("add-step.caption");
  window.type("{threads} in all");
  window.click("add-step.path");
  window.press("ctrl+a");
  window.type(file.string());
  window.press("Return");
  CHECK(window.shows("is now step 1"));
  window.click("add-step.play");
  CHECK(window.shows("did not come with Warpglass"));
  window.click("lesson.trust");
  CHECK(window.shows("35 in all"));
}

}  // namespace
}  // namespace warpglass::test
