#pragma once

#include <filesystem>
#include <optional>

#include "app/session/launch_form.hpp"
#include "app/shell/pixel_size.hpp"
#include "core/worker/worker_process.hpp"

namespace warpglass {

struct WindowOptions {
  LaunchForm form;
  std::string device_id;
  std::optional<PixelSize> size;          ///< Most of the screen if not given.
  std::filesystem::path transcript_file;  ///< If given, rewritten after each frame.
  WorkerOptions workers;
};

/// Returns when the user closes the window. Throws, saying what to do, if none can be opened.
void run_window(const WindowOptions& options);

}  // namespace warpglass
