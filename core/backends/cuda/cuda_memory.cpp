#include "core/backends/cuda/cuda_memory.hpp"

namespace warpglass {

std::unique_ptr<DeviceMemory> open_cuda_memory(const CudaApi& /*cuda*/, CUdevice /*device*/,
                                               AddressOf /*address_of*/) {
  return std::make_unique<DeviceMemory>();
}

}  // namespace warpglass
