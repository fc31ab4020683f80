#pragma once

#include "core/backends/common/driver.hpp"

namespace warpglass {

/// `id` is "sim" or "sim:PROFILE".
std::unique_ptr<Driver> open_simulator(std::string_view id);

}  // namespace warpglass
