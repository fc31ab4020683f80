#pragma once

#include <deque>

#include "core/backends/common/backend.hpp"
#include "core/backends/common/driver.hpp"

namespace warpglass {

/// Compile, copy in, launch and copy out, on a real device.
class DriverBackend final : public Backend {
 public:
  explicit DriverBackend(std::unique_ptr<Driver> driver) : driver_(std::move(driver)) {}

  Trace run(const LaunchRequest& request, const StageObserver& observe) override;

 private:
  struct CachedProgram {
    ProgramSource source;
    std::vector<std::string> kernels;
    std::unique_ptr<DeviceProgram> program;
    double compile_ms = 0;
  };

  DeviceProgram& program_for(const LaunchRequest& request, StepTimes& times);
  void execute(Trace& trace, const StageObserver& observe);

  std::unique_ptr<Driver> driver_;
  std::deque<CachedProgram> programs_;
};

}  // namespace warpglass
