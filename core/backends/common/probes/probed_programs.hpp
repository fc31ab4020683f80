#pragma once

#include <future>
#include <map>

#include "core/backends/common/driver.hpp"
#include "core/ptx/probes/probe_pass.hpp"

namespace warpglass {

/// The probed forms of the latest kernel, each assembled once.
class ProbedPrograms {
 public:
  /// The driver must have a `PtxLoader`.
  ProbedPrograms(Driver& driver, bool has_clock);

  std::uint32_t clock_step_ns() const { return clock_step_ns_; }

  /// Starts assembling the forms that most launches need. Throws if the PTX cannot be read.
  const ptx::ProbePass& choose(const KernelPtx& kernel, const LaunchRequest& request);
  /// With its variables as the source initialises them. Throws if that form does not assemble.
  std::unique_ptr<DeviceProgram> load(ptx::Probes probes);

 private:
  /// What a probed form depends on.
  struct Key {
    KernelPtx kernel;
    std::size_t buffers = 0;
    std::uint32_t most_registers = 0;

    bool operator==(const Key&) const = default;
  };

  const std::shared_future<std::string>& image(ptx::Probes probes);

  PtxLoader& loader_;
  std::string runtime_ptx_;
  std::uint32_t clock_step_ns_ = 0;
  Key key_;
  std::unique_ptr<ptx::ProbePass> pass_;
  std::map<ptx::Probes, std::shared_future<std::string>> images_;  // Last: its threads use the others.
};

}  // namespace warpglass
