#pragma once

#include <deque>

#include "core/backends/common/driver.hpp"

namespace warpglass {

/// A request's arguments on a device: allocated, copied in, and in the form that a launch takes.
class BoundArguments {
 public:
  BoundArguments(Driver& driver, DeviceProgram& program, const LaunchRequest& request);

  std::vector<KernelArgument>& kernel_arguments() { return kernel_arguments_; }
  double copy_in_ms() const { return copy_in_ms_; }

  /// Reads back what the kernel could write, and returns the milliseconds that took.
  double copy_out();
  std::vector<Buffer> take_buffers();

 private:
  struct Bound {
    Buffer host;
    std::unique_ptr<DeviceBuffer> device;
  };

  const DeviceBuffer& bind(const Argument& argument, std::unique_ptr<DeviceBuffer> device);
  void add_member(const Argument& argument, const DeviceBuffer* buffer);

  std::vector<Bound> buffers_;
  std::deque<std::uint32_t> local_offsets_;
  std::vector<KernelArgument> kernel_arguments_;
  double copy_in_ms_ = 0;
};

}  // namespace warpglass
