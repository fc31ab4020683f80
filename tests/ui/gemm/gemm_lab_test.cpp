#include "tests/support/support.hpp"
#include "tests/ui/window_driver.hpp"

namespace warpglass::test {

TEST_CASE_FIXTURE(WindowDriver, "the GEMM lab streams samples, pauses, cancels and exports") {
  click("lab.gemm");
  CHECK(shows("Recorded on NVIDIA"));
  click("gemm.source.live");
  REQUIRE(shows("Measuring…"));
  click("gemm.pause");
  CHECK(shows("Paused"));
  // The window stops drawing only if no more samples come.
  settle();
  const auto exported = [&](const std::string& name) {
    choose("gemm.file", "csv");
    click("file.path");
    press("ctrl+a");
    type((folder() / name).string());
    press("Return");
    REQUIRE(eventually([&] { return std::filesystem::exists(folder() / name); }));
    return read_text(folder() / name);
  };
  const std::string paused = exported("paused.csv");
  CHECK_HAS(paused, "ladder,measured,");
  CHECK(exported("still.csv") == paused);

  click("gemm.pause");
  CHECK(eventually([&] { return is_showing("median of ") && is_showing("Measuring…"); }));
  settle();
  CHECK(exported("ended.csv") != paused);

  click("gemm.tab.tuning");
  REQUIRE(shows("Measuring…"));
  click("gemm.cancel");
  CHECK(shows("Auto-tune"));
  CHECK(!std::filesystem::exists(folder() / "warpglass/gemm-tuning"));
  click("gemm.tab.ladder");
  CHECK(shows("median of "));
}

}  // namespace warpglass::test
