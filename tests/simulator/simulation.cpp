#include "tests/simulator/simulation.hpp"

#include "core/source/nvrtc.hpp"

namespace warpglass::test {

std::string ptx_of(const std::string& source, ComputeCapability target) {
  static const Nvrtc nvrtc;
  return nvrtc.compile_to_ptx({.main = {"kernel.cu", source}}, {}, target).image;
}

Finding only_finding(const SimulationOutcome& outcome) {
  REQUIRE(outcome.findings.size() == 1);
  return outcome.findings.front();
}

std::string module_around(std::string_view body) {
  return fmt::format(
      ".version 8.0\n.target sm_75\n.address_size 64\n.entry k(.param .u64 out) {{\n"
      ".reg .pred %p<4>; .reg .b32 %r<8>; .reg .b64 %rd<4>; ld.param.u64 %rd0, [out];\n{}\n}}\n",
      body);
}

}  // namespace warpglass::test
