#pragma once

#include "app/session/launch_form.hpp"

namespace warpglass {

/// The GPU that all of the recordings in assets/recordings were made on.
inline constexpr std::string_view kRecordingGpu = "H200";

bool has_recording(const TreeExample& example);

/// Throws if the example has none.
LaunchForm example_recording_form(const TreeExample& example);

}  // namespace warpglass
