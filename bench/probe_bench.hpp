#pragma once

#include <string>

namespace warpglass {

/// Times a tiled matrix product on a CUDA device with no probes, with timeline probes and with full ones.
void time_probes(const std::string& device_id);

}  // namespace warpglass
