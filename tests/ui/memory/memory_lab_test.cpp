#include <csignal>

#include "tests/support/support.hpp"
#include "tests/ui/window_driver.hpp"

namespace warpglass::test {
namespace {

class MemoryWindow : public WindowDriver {
 public:
  MemoryWindow() : WindowDriver({"--device", "sim"}) { click("lab.memory"); }
};

}  // namespace

TEST_CASE_FIXTURE(MemoryWindow, "the sandbox keeps allocations between calls, and survives its worker") {
  click("memory.tab.sandbox");
  CHECK(shows("The memory of b is free again"));
  enter("memory.size", "1");
  click("memory.allocate");
  CHECK(shows("e is given the address that b still holds."));
  click("memory.pointer.b");
  click("memory.free");
  CHECK(shows("freeing b again took the memory of e."));
  click("memory.free");
  CHECK(shows("cudaErrorInvalidValue"));
  choose("memory.unit", "MiB");
  enter("memory.size", "3000");
  click("memory.allocate");
  CHECK(shows("Not called: the sandbox holds at most 1 GiB"));
  CHECK(shows("3000ull << 20"));
  click("memory.back");
  CHECK(shows("Step 8 of 9"));

  for (const int worker : workers_of(process_id())) kill(worker, SIGKILL);
  click("memory.free");
  CHECK(shows("This did not work"));
  CHECK(is_showing("Step 9 of 9"));
  click("memory.retry");
  CHECK(shows("Step 5 of 5"));

  choose("memory.device", "opencl:0");
  choose("memory.scenario", "double-free");
  CHECK(shows("in OpenCL a second release is undefined"));
  choose("memory.source", "recording");
  CHECK(shows("A double free: b was freed before"));
}

TEST_CASE_FIXTURE(MemoryWindow, "a layout is one click from its sectors") {
  CHECK(shows("so that it can fill d in"));
  click("memory.next");
  CHECK(shows("The copy gives the device values of its own."));
  click("memory.tab.layouts");
  enter("memory.width", "130");
  CHECK(shows("29 × 1024 + 34 × 4"));
  click("memory.sectors");
  CHECK(shows("Pitched rows"));
  CHECK(shows("4 sectors"));
  click("lab.memory");
  click("memory.layout.linear");
  CHECK(shows("rows 520 B apart"));
  click("memory.sectors");
  CHECK(shows("5 sectors"));

  // The kernel is no example, so a lesson needs a copy of it, and the settings cannot name it.
  click("add-step");
  click("add-step.path");
  press("ctrl+a");
  type(folder() / "rows.lesson");
  click("add-step.accept");
  click("add-step.play");
  click("lesson.trust");
  CHECK(shows("5 sectors"));
  CHECK(std::filesystem::exists(folder() / "rows-files/1/bump_linear.cu"));
  CHECK(quit() == 0);
}

TEST_CASE_FIXTURE(MemoryWindow,
                  "a comparison shows the code of the chosen row, and points to what it lacks") {
  click("memory.tab.compare");
  click("memory.comparison.copies");
  CHECK(shows("cudaMemcpy(h, d, n"));
  click("memory.row.1");
  CHECK(shows("cudaMemcpy(d, h, n"));
  click("memory.comparison.pool");
  choose("memory.device", "opencl:0");
  CHECK(shows("To see a pool, choose the recording"));
}

TEST_CASE_FIXTURE(MemoryWindow, "the window closes cleanly on a layout's sectors") {
  click("memory.tab.layouts");
  click("memory.sectors");
  CHECK(shows("4 sectors"));
  CHECK(quit() == 0);
}

}  // namespace warpglass::test
