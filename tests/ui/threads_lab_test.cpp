#include <csignal>
#include <thread>

#include "tests/support/support.hpp"
#include "tests/ui/window_driver.hpp"

namespace warpglass::test {

TEST_CASE_FIXTURE(WindowDriver, "typing, dragging and keys each change the launch and run it") {
  REQUIRE(shows("Each block leaves 24 lanes empty"));
  enter("block.x", "16");
  REQUIRE(shows("96 threads fill exactly 3 warps"));
  CHECK(is_showing("<<<dim3(2, 2), dim3(16, 6)>>>"));

  drag("block.y", 36);
  REQUIRE(shows("160 threads fill exactly 5 warps"));

  click("grid.z");
  press("Up");
  REQUIRE(shows("blockIdx.z = 1"));
  press("Tab");
  settle();
  type("8");
  press("Return");
  CHECK(shows("<<<dim3(2, 1, 2), dim3(8, 10)>>>"));
}

TEST_CASE_FIXTURE(WindowDriver, "a click or a key selects a thread, in every picture") {
  REQUIRE(shows("= 5 + 12 × 3 = 41"));
  click("live.selected-thread", 1.6, 1.6);
  REQUIRE(shows("Thread (6, 4) of block (1, 0) would be lane 22 of warp 1."));
  press("shift+Right");
  REQUIRE(shows("Thread (6, 4) of block (2, 0)"));
  click("live.warp2", 0.05);
  REQUIRE(shows("= 5 + 12 × 5 = 65"));
  click("picture.data");
  CHECK(shows("Thread (5, 5) of block (2, 0) takes row 5, column 29."));
  click("live.data", 0.99, 0.01);
  CHECK(shows("Thread (11, 0) of block (2, 0) lies outside the data."));
  click("picture.records");
  CHECK(shows("Block (2, 0), start order"));
}

TEST_CASE_FIXTURE(WindowDriver, "the picture zooms, pans, turns and takes other colours") {
  const auto cell = [&] {
    settle();
    return box_of("live.selected-thread");
  };
  const double whole = cell().width;
  scroll("live.grid", 3);
  const Box zoomed = cell();
  CHECK(zoomed.width > 2 * whole);
  drag("live.grid", -50);
  CHECK(cell().left == doctest::Approx(zoomed.left - 50).epsilon(0.01));
  click("zoom.lane");
  CHECK(cell().width > 6 * whole);
  press("Home");
  CHECK(eventually([&] { return cell().width == doctest::Approx(whole); }));

  REQUIRE(is_showing("Warps modelled"));
  choose("colour", "global-id");
  CHECK(shows("431"));
  CHECK_FALSE(is_showing("Warps modelled"));
  choose("label", "sm");
  CHECK(shows("This device cannot tell where a thread ran."));

  click("picture.volume");
  const std::string before = pixels();
  drag("live.volume", 60, 20);
  const bool turned = pixels() != before;
  CHECK(turned);
}

TEST_CASE_FIXTURE(WindowDriver, "bad sizes are explained and the last good picture stays") {
  enter("block.x", "5000");
  REQUIRE(shows("Block x is 5,000, but"));
  CHECK(is_showing("Showing the last launch that ran: grid 3 × 2, block 12 × 6"));
  CHECK(is_showing("Block (2, 1)"));
  click("notice.action");
  CHECK(shows("<<<dim3(1, 5), dim3(2048, 2)>>>"));
  settle();
  CHECK_FALSE(is_showing("Showing the last launch"));

  enter("grid.y", "-3");
  CHECK(shows("Grid y cannot be negative"));
  enter("grid.y", "99999999999");
  CHECK(shows("does not fit in 32 bits"));
  enter("grid.y", "0");
  CHECK(shows("Grid y is 0"));
}

TEST_CASE_FIXTURE(WindowDriver, "a data size gives the grid that covers it") {
  enter("block.x", "32");
  enter("block.y", "32");
  enter("data.x", "4000");
  enter("data.y", "2000");
  click("picture.data");
  CHECK(shows("125 × 63 = 7,875 blocks"));
  CHECK(is_showing("64,000 surplus threads"));
  enter("grid.y", "62");
  CHECK(shows("No thread for 64,000 elements"));
}

TEST_CASE_FIXTURE(WindowDriver, "a launch is pinned beside another, copied and exported") {
  click("pin");
  click("advice.action");
  REQUIRE(shows("Live: grid 2 × 2, block 16 × 6"));
  CHECK(is_showing("Pinned: grid 3 × 2, block 12 × 6"));
  click("pin");

  choose("copy", "cuda");
  CHECK(clipboard() == "thread_id<<<dim3(2, 2), dim3(16, 6)>>>(log);\n");
  choose("copy", "opencl");
  CHECK_HAS(clipboard(), "global_size[] = {32, 12}");

  write_text(folder() / "my threads.csv", "precious");
  click("picture.records");
  enter("live.export-path", "my threads.csv");
  REQUIRE(shows("exists already"));
  CHECK(read_text(folder() / "my threads.csv") == "precious");
  click("live.export");
  REQUIRE(shows("Saved "));
  CHECK(std::ranges::count(read_text(folder() / "my threads.csv"), '\n') == 1 + 384);
}

TEST_CASE_FIXTURE(WindowDriver, "the timeline scrubs and plays, and an idle window draws nothing") {
  click("picture.timeline");
  click("live.scrub", 0.4);
  CHECK(shows("turn 2"));
  click("live.play");
  CHECK(shows("Pause"));
  CHECK(shows("turn 4"));
  settle();
  CHECK(is_showing("Play"));

  click("block.x");
  const std::uint64_t frame = settle();
  std::this_thread::sleep_for(std::chrono::milliseconds(1200));
  CHECK(settle() == frame);
}

TEST_CASE_FIXTURE(WindowDriver, "vector-product walks through its five steps") {
  choose("example", "vector-product");
  REQUIRE(shows("The host compiles vector_product.cl"));
  press("Right");
  CHECK(shows("clEnqueueWriteBuffer(queue, d_a, CL_TRUE, 0, 1600, a"));
  click("live.step3");
  CHECK(shows("= 1 × 128 + 9 = 137"));
  click("live.step5");
  CHECK(shows("All 400 products equal the CPU's."));
  enter("grid.x", "3");
  CHECK(shows("16 of 400 products are wrong"));
}

TEST_CASE_FIXTURE(WindowDriver, "the window outlives a killed and a hung worker") {
  kill(workers_of(process_id()).at(0), SIGKILL);
  REQUIRE(shows("The worker was killed."));
  enter("block.x", "16");
  REQUIRE(shows("96 threads fill"));

  kill(workers_of(process_id()).at(0), SIGSTOP);
  enter("block.x", "32");
  REQUIRE(shows("Running…"));
  click("lab.occupancy");
  CHECK(shows("An SM holds"));
  click("lab.threads");
  REQUIRE(shows("The worker gave no answer for 5 s"));
  click("notice.action");
  CHECK(shows("192 threads fill"));
}

TEST_CASE_FIXTURE(WindowDriver, "a worker in an endless kernel ends with a window that is killed") {
  enter("block.x", "64");
  enter("grid.x", "1000000000");
  REQUIRE(shows("Running…"));
  const int worker = workers_of(process_id()).at(0);
  kill(process_id(), SIGKILL);
  CHECK(eventually([&] { return !is_running(worker); }));
}

}  // namespace warpglass::test
