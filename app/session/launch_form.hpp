#pragma once

#include "core/examples/examples.hpp"

namespace warpglass {

/// A launch as the user states it, in the window or on the command line. It may be invalid.
struct LaunchForm {
  const Example* example = nullptr;
  LaunchConfig launch;
  std::optional<Dim3> data;
  bool grid_follows_data = false;
  ArgumentTexts arguments;
  double timeout_seconds = kDefaultTimeoutSeconds;

  bool operator==(const LaunchForm&) const = default;
};

LaunchForm default_form(const Example& example);

/// The form's launch, with the grid worked out if it follows the data.
LaunchConfig effective_launch(const LaunchForm& form);

/// Throws if the data size or an argument is unusable. The device's limits are `check_launch`'s matter.
LaunchRequest make_request(const LaunchForm& form, Api api);

}  // namespace warpglass
