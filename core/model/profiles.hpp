#pragma once

#include <span>
#include <vector>

#include "core/model/device_spec.hpp"

namespace warpglass {

/// The GPUs in assets/profiles, oldest architecture first.
std::vector<DeviceSpec> load_profiles();

/// "sim", then "sim:PROFILE" for each profile.
std::vector<DeviceSpec> simulated_devices();

/// OpenCL names an NVIDIA GPU's compute capability but not the SM limits that follow from it.
/// Copies them from any of `known` with the same capability.
void adopt_sm_limits(DeviceSpec& device, std::span<const DeviceSpec> known);

}  // namespace warpglass
