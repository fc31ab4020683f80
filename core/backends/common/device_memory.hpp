#pragma once

#include "core/backends/common/driver.hpp"

namespace warpglass {

/// A device's allocator, call by call.
class DeviceMemory {
 public:
  DeviceMemory() = default;
  virtual ~DeviceMemory() = default;
  DeviceMemory(const DeviceMemory&) = delete;
  DeviceMemory& operator=(const DeviceMemory&) = delete;
};

}  // namespace warpglass
