#pragma once

#include "core/backends/common/device_memory.hpp"
#include "core/backends/opencl/opencl_bench.hpp"

namespace warpglass {

std::unique_ptr<DeviceMemory> open_opencl_memory(cl_device_id device, cl_command_queue queue,
                                                 MemoryOf memory_of);

}  // namespace warpglass
