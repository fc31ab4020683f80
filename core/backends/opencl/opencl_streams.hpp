#pragma once

#include "core/backends/common/device_streams.hpp"
#include "core/backends/opencl/opencl_bench.hpp"

namespace warpglass {

std::unique_ptr<DeviceStreams> open_opencl_streams(cl_device_id device, cl_command_queue queue,
                                                   MemoryOf memory_of);

}  // namespace warpglass
