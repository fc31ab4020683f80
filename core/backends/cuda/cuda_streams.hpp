#pragma once

#include "core/backends/common/device_streams.hpp"
#include "core/backends/cuda/cuda_bench.hpp"

namespace warpglass {

std::unique_ptr<DeviceStreams> open_cuda_streams(const CudaApi& cuda, CUdevice device, AddressOf address_of);

}  // namespace warpglass
