#pragma once

#include "app/session/launch_form.hpp"

namespace warpglass {

/// The source of a gallery example or of a recorded user's kernel, of which the editor can make a copy. Null
/// for any other form.
const ProgramSource* copyable_source(const LaunchForm& form);

/// The launch of a form that has a `copyable_source`, as if the user had stated it. A recording leaves out
/// what buffers were read from files, so those get the default fill.
FileLaunch copied_launch(const LaunchForm& form);

}  // namespace warpglass
