#pragma once

#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>

#include "core/worker/worker_process.hpp"

namespace warpglass {

/// Runs an experiment on a thread and in a worker of its own, so that the window never waits for it. It runs
/// one at a time, since two would spoil each other's times.
class ExperimentRunner {
 public:
  /// `wake` is called from that thread after each update, and at the end.
  ExperimentRunner(WorkerOptions options, std::function<void()> wake)
      : options_(std::move(options)), wake_(std::move(wake)) {}

  /// False, and nothing starts, while one is running.
  bool start(RunExperiment request);
  /// Returns at once. The experiment ends a moment later, with no failure, and its updates so far are kept.
  void cancel() { thread_.request_stop(); }
  /// Holds a pausable experiment at its next update. Starting another lifts it.
  void set_paused(bool paused);
  bool is_running() const;
  /// For commands, which have no window to keep alive.
  void wait();

  struct Progress {
    std::vector<ExperimentUpdate> updates;  ///< Since the last call.
    std::optional<std::string> failure;     ///< Given once.
    bool running = false;  ///< As of these updates, so that false means that none is to come.
    bool paused = false;
  };
  Progress take_progress(std::string_view experiment);

 private:
  void work(const std::stop_token& stop, const RunExperiment& request);

  WorkerOptions options_;
  std::function<void()> wake_;

  mutable std::mutex mutex_;
  std::condition_variable_any resumed_;
  bool paused_ = false;
  std::condition_variable ended_;
  std::optional<std::string> running_;
  std::map<std::string, Progress> progress_;

  std::jthread thread_;  // Last, so that it ends before anything that it uses.
};

}  // namespace warpglass
