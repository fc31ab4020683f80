#include "core/backends/cuda/cuda_streams.hpp"

namespace warpglass {

std::unique_ptr<DeviceStreams> open_cuda_streams(const CudaApi& /*cuda*/, CUdevice /*device*/,
                                                 AddressOf /*address_of*/) {
  return std::make_unique<DeviceStreams>();
}

}  // namespace warpglass
