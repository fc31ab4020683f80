#pragma once

#include "core/backends/common/device_bench.hpp"
#include "core/backends/cuda/cuda_api.hpp"

namespace warpglass {

using AddressOf = CUdeviceptr (*)(const DeviceBuffer&);

/// For the device whose context is current.
std::unique_ptr<DeviceBench> open_cuda_bench(const CudaApi& cuda, Driver& driver, CUdevice device,
                                             AddressOf address_of);

}  // namespace warpglass
