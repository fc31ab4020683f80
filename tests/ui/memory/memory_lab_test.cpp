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
  choose("memory.unit", "GiB");
  enter("memory.size", "30");
  click("memory.allocate");
  CHECK(shows("Not called: the sandbox holds at most 1 GiB"));
  click("memory.back");
  CHECK(shows("Step 8 of 9"));

  for (const int worker : workers_of(process_id())) kill(worker, SIGKILL);
  click("memory.free");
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
}

}  // namespace warpglass::test
