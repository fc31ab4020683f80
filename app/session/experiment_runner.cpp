#include "app/session/experiment_runner.hpp"

#include "core/worker/worker_client.hpp"

namespace warpglass {

bool ExperimentRunner::start(RunExperiment request) {
  {
    const std::scoped_lock lock(mutex_);
    if (running_) return false;
    running_ = request.name;
    paused_ = false;
    progress_.erase(request.name);
  }
  thread_ = std::jthread(
      [this, request = std::move(request)](const std::stop_token& stop) { work(stop, request); });
  return true;
}

void ExperimentRunner::set_paused(bool paused) {
  {
    const std::scoped_lock lock(mutex_);
    paused_ = paused;
  }
  resumed_.notify_all();
}

bool ExperimentRunner::is_running() const {
  const std::scoped_lock lock(mutex_);
  return running_.has_value();
}

void ExperimentRunner::wait() {
  std::unique_lock lock(mutex_);
  ended_.wait(lock, [this] { return !running_; });
}

ExperimentRunner::Progress ExperimentRunner::take_progress(std::string_view experiment) {
  const std::scoped_lock lock(mutex_);
  Progress progress = std::exchange(progress_[std::string(experiment)], {});
  progress.running = running_ == experiment;
  progress.paused = progress.running && paused_;
  return progress;
}

void ExperimentRunner::work(const std::stop_token& stop, const RunExperiment& request) {
  WorkerOptions options = options_;
  options.cancelled = [stop] { return stop.stop_requested(); };
  std::optional<std::string> failure;
  try {
    run_experiment_in_worker(options, request, [&](const ExperimentUpdate& update) {
      {
        const std::scoped_lock lock(mutex_);
        progress_[request.name].updates.push_back(update);
      }
      wake_();
      std::unique_lock lock(mutex_);
      resumed_.wait(lock, stop, [&] { return !paused_ || !request.pausable; });
    });
  } catch (const std::exception& problem) {
    if (!stop.stop_requested()) failure = problem.what();
  }
  {
    const std::scoped_lock lock(mutex_);
    progress_[request.name].failure = std::move(failure);
    running_.reset();
  }
  ended_.notify_all();
  wake_();
}

}  // namespace warpglass
