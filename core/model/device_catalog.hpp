#pragma once

#include "core/model/device_spec.hpp"

namespace warpglass {

struct UnavailableApi {
  Api api = Api::Cuda;
  std::string reason;
};

struct DeviceCatalog {
  std::vector<DeviceSpec> devices;  ///< CUDA's first, so that the first is the default.
  std::vector<DeviceSpec> profiles;
  std::vector<UnavailableApi> unavailable;
};

/// A device or a profile.
const DeviceSpec* find_device(const DeviceCatalog& catalog, std::string_view id);

/// The device that runs launches: `id`, or the default for an empty one. Throws with the choices.
const DeviceSpec& choose_device(const DeviceCatalog& catalog, std::string_view id);

/// A device or a profile, whatever the case of `id`. Throws with the choices.
const DeviceSpec& choose_device_or_profile(const DeviceCatalog& catalog, std::string_view id);

}  // namespace warpglass
