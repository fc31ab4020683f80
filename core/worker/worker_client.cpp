#include "core/worker/worker_client.hpp"

namespace warpglass {
namespace {

/// `patience_for` learns of each stage and says how long it may take.
template <typename Answer, typename Patience>
Answer await_answer(WorkerProcess& worker, const Patience& patience_for) {
  for (;;) {
    Reply reply = receive_reply(worker);
    if (auto* answer = std::get_if<Answer>(&reply)) return std::move(*answer);
    if (const auto* failure = std::get_if<Failure>(&reply)) throw Error("{}", failure->message);
    const auto* stage = std::get_if<Stage>(&reply);
    if (stage == nullptr) throw Error("The worker answered a different request.");
    worker.set_patience(patience_for(*stage));
  }
}

Finding timeout_finding(double seconds) {
  return {.kind = FindingKind::Timeout,
          .message = fmt::format("The kernel was still running after {:g} s and was stopped.", seconds)};
}

}  // namespace

Trace WorkerClient::run(const LaunchRequest& request, const StageObserver& observe) {
  revive();
  // A fault poisons a CUDA context, so the worker is kept only if the whole exchange succeeds.
  std::unique_ptr<WorkerProcess> worker =
      worker_ ? std::move(worker_) : std::make_unique<WorkerProcess>(options_);
  needs_replacing_ = true;
  Stage stage = Stage::Preparing;
  try {
    worker->set_patience(options_.answer_limit);
    send(*worker, RunLaunch{.device_id = device_.id, .request = request});
    auto trace = await_answer<Trace>(*worker, [&](Stage reached) {
      stage = reached;
      if (observe) observe(stage);
      return stage == Stage::Running ? Seconds(request.timeout_seconds) : options_.step_limit;
    });
    worker_ = std::move(worker);
    needs_replacing_ = false;
    return trace;
  } catch (const WorkerSilent&) {
    if (stage != Stage::Running) throw;
    return {.device = device_, .request = request, .findings = {timeout_finding(request.timeout_seconds)}};
  }
}

std::optional<std::string> WorkerClient::revive() {
  auto obituary = worker_ ? worker_->obituary() : std::nullopt;
  if (std::exchange(needs_replacing_, false) || obituary) {
    worker_.reset();
    worker_ = std::make_unique<WorkerProcess>(options_);
  }
  return obituary;
}

std::vector<DeviceSpec> list_devices_in_worker(const WorkerOptions& options, Api api) {
  WorkerProcess worker(options);
  send(worker, ListDevices{api});
  return await_answer<std::vector<DeviceSpec>>(worker, [&](Stage) { return options.step_limit; });
}

}  // namespace warpglass
