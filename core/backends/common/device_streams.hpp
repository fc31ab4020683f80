#pragma once

#include "core/backends/common/driver.hpp"

namespace warpglass {

/// Copies that overlap a device's kernels.
class DeviceStreams {
 public:
  DeviceStreams() = default;
  virtual ~DeviceStreams() = default;
  DeviceStreams(const DeviceStreams&) = delete;
  DeviceStreams& operator=(const DeviceStreams&) = delete;
};

}  // namespace warpglass
