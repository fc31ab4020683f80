#pragma once

#include <deque>

#include "core/backends/common/backend.hpp"
#include "core/backends/common/driver.hpp"

namespace warpglass {

/// Compile, copy in, launch and copy out.
class DriverBackend final : public Backend {
 public:
  explicit DriverBackend(std::unique_ptr<Driver> driver) : driver_(std::move(driver)) {}

  KernelInfo inspect(const ProgramSource& source, const std::string& kernel) override {
    return driver_->inspect(source, kernel);
  }
  Trace run(const LaunchRequest& request, const StageObserver& observe) override;

 private:
  struct CachedProgram {
    ProgramSource source;
    std::vector<std::string> kernels;
    std::unique_ptr<DeviceProgram> program;
    double compile_ms = 0;
  };

  DeviceProgram& program_for(const LaunchRequest& request, StepTimes& times);
  bool has_clock() const;
  void execute(Trace& trace, const LaunchRequest& request, const StageObserver& observe);

  std::unique_ptr<Driver> driver_;
  std::deque<CachedProgram> programs_;
};

}  // namespace warpglass
