#include "core/backends/opencl/opencl_streams.hpp"

namespace warpglass {

std::unique_ptr<DeviceStreams> open_opencl_streams(cl_device_id /*device*/, cl_command_queue /*queue*/,
                                                   MemoryOf /*memory_of*/) {
  return std::make_unique<DeviceStreams>();
}

}  // namespace warpglass
