#pragma once

#include "app/session/launch_form.hpp"

namespace warpglass {

/// The GPU that all of the recordings in assets/recordings were made on.
inline constexpr std::string_view kRecordingGpu = "H200";

bool has_recording(const TreeExample& example);

/// Throws if the example has none.
LaunchForm example_recording_form(const TreeExample& example);

/// A recording that ships with Warpglass, by its file's name. Nothing if there is none such.
std::optional<LaunchForm> shipped_recording_form(std::string_view name);

}  // namespace warpglass
