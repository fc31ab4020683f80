#pragma once

#include "app/session/session.hpp"

namespace warpglass {

/// The one thing most worth saying about a launch that ran.
struct LaunchAdvice {
  bool is_warning = false;
  std::string title;
  std::string body;
  std::string action;  ///< Empty if there is nothing to try.
  LaunchForm after_action;
};

LaunchAdvice advise(const LaunchForm& form, const LaunchResult& result);

}  // namespace warpglass
