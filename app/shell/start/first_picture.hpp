#pragma once

#include <future>
#include <thread>

#include "app/session/session.hpp"

namespace warpglass {

/// Simulates the example that the window starts with, while the devices are found and the real one compiles.
/// An OpenCL runtime takes seconds over its first kernel, and the simulator needs neither it nor the search.
class FirstPicture {
 public:
  /// `wake` is called from another thread when there is something to offer.
  FirstPicture(const WorkerOptions& options, LaunchForm form, std::function<void()> wake);

  /// Shows the result if it is ready and the session still has nothing of the same launch to show. Its badge
  /// says that it is simulated, and the device's own result replaces it.
  void offer(Session& session);

 private:
  LaunchForm form_;
  std::future<std::shared_ptr<const LaunchResult>> result_;
  std::jthread thread_;
};

}  // namespace warpglass
