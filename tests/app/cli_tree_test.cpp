#include "tests/app/command_reports.hpp"

namespace warpglass::test {
namespace {

std::string run_child_case(std::string_view rest) {
  return fmt::format("run {} --device sim --grid 2 --block 64 --arg a=64:zeros --kernel {}",
                     fixture("diagnoses/children.cu").string(), rest);
}

}  // namespace

TEST_CASE("run lists each launch of a tree, with null for what the simulator cannot measure") {
  const Json report = report_of(run_child_case("case_tails"));
  CHECK(report.at("trace").at("child_grids") == Json{{"launched", 7}, {"traced", 7}, {"whole", 7}});
  REQUIRE(report.at("launches").size() == 8);
  CHECK(report.at("launches").at(0).at("parent").is_null());
  const Json& tail = report.at("launches").at(3);
  CHECK(tail.at("parent") == 0);
  CHECK(tail.at("depth") == 1);
  CHECK(tail.at("kernel") == "bump_below");
  CHECK(tail.at("parent_block") == Json{1, 0, 0});
  CHECK(tail.at("stream") == "tail");
  CHECK(tail.at("status") == "ran");
  CHECK(tail.at("started_ns").is_null());
  CHECK(tail.at("sms").is_null());
  CHECK_HAS(run_program(words_of(run_child_case("case_tails"))).out,
            "7 launches from the device, to depth 3");
}

TEST_CASE("run lists failed launches, and the pending limit can be raised") {
  const Json report = report_of(run_child_case("case_pending"), 1);
  CHECK(report.at("launches").back().at("error") == "cudaErrorLaunchPendingCountExceeded");
  CHECK(report_of(run_child_case("case_pending --pending-limit 4096")).at("launches").size() == 2561);
}

TEST_CASE("the device runtime's options are refused past their limits") {
  for (const auto& [option, words] : {std::pair{"--pending-limit 0", "from 1 to 131,072"},
                                      {"--heap-bytes 600000000", "from 1 to 536,870,912"},
                                      {"--host-frees b", "no pointer argument"}}) {
    CHECK_HAS(report_of(run_child_case(std::string("case_tails ") + option), 2).at("error"), words);
  }
}

}  // namespace warpglass::test
