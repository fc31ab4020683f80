#pragma once

#include "core/backends/common/device_bench.hpp"

namespace warpglass {

/// OpenBLAS on the host, in FP32 only. It copies the matrices from the device and back, and times only the
/// product, by the host's clock. Throws, saying how to get the library, if there is none.
std::unique_ptr<Blas> open_host_blas();

}  // namespace warpglass
