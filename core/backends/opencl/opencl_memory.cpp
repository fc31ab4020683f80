#include "core/backends/opencl/opencl_memory.hpp"

namespace warpglass {

std::unique_ptr<DeviceMemory> open_opencl_memory(cl_device_id /*device*/, cl_command_queue /*queue*/,
                                                 MemoryOf /*memory_of*/) {
  return std::make_unique<DeviceMemory>();
}

}  // namespace warpglass
