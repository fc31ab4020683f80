#pragma once

#include "core/backends/common/device_memory.hpp"
#include "core/backends/cuda/cuda_bench.hpp"

namespace warpglass {

std::unique_ptr<DeviceMemory> open_cuda_memory(const CudaApi& cuda, CUdevice device, AddressOf address_of);

}  // namespace warpglass
