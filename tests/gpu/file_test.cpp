#include "core/worker/discovery.hpp"
#include "tests/support/file_runs.hpp"
#include "tests/support/support.hpp"

namespace warpglass::test {

TEST_CASE("users' programs give the same results on the GPU, through CUDA and OpenCL") {
  const DeviceCatalog catalog = discover_devices(local_worker());
  check_cuda_programs(choose_device(catalog, "cuda:0"));
  for (const DeviceSpec& device : catalog.devices) {
    CAPTURE(device.id);
    if (device.compute_capability && !is_simulator(device)) check_opencl_program(device);
  }
}

}  // namespace warpglass::test
