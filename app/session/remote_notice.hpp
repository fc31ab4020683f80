#pragma once

#include "app/session/session.hpp"

namespace warpglass {

/// Why `device_id` cannot run just now, if that is because its remote is still being reached or has failed.
std::optional<Notice> remote_notice(const Remotes& remotes, std::string_view device_id);

}  // namespace warpglass
