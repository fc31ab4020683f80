#include "core/worker/worker_client.hpp"

#include "core/model/faults.hpp"

namespace warpglass {
namespace {

/// `patience_for` learns of each stage and says how long it may take.
template <typename Answer, typename Patience>
Answer await_answer(WorkerProcess& worker, const Patience& patience_for,
                    const UpdateObserver& on_update = {}) {
  for (;;) {
    Reply reply = receive_reply(worker);
    if (auto* answer = std::get_if<Answer>(&reply)) return std::move(*answer);
    if (const auto* failure = std::get_if<Failure>(&reply)) throw Error("{}", failure->message);
    if (const auto* update = std::get_if<ExperimentUpdate>(&reply); update != nullptr && on_update) {
      on_update(*update);
      continue;
    }
    const auto* stage = std::get_if<Stage>(&reply);
    if (stage == nullptr) throw Error("The worker answered a different request.");
    worker.set_patience(patience_for(*stage));
  }
}

}  // namespace

// A fault poisons a CUDA context, so a worker is kept only if it is handed back after a sound exchange.
std::unique_ptr<WorkerProcess> WorkerClient::borrow_worker() {
  revive();
  std::unique_ptr<WorkerProcess> worker =
      worker_ ? std::move(worker_) : std::make_unique<WorkerProcess>(options_);
  needs_replacing_ = true;
  worker->set_patience(options_.answer_limit);
  return worker;
}

void WorkerClient::return_worker(std::unique_ptr<WorkerProcess> worker) {
  worker_ = std::move(worker);
  needs_replacing_ = false;
}

KernelInfo WorkerClient::inspect(const ProgramSource& source, const std::string& kernel) {
  auto worker = borrow_worker();
  send(*worker, InspectKernel{.device_id = device_.id, .source = source, .kernel = kernel});
  auto info = await_answer<KernelInfo>(*worker, [&](Stage) { return options_.step_limit; });
  return_worker(std::move(worker));
  return info;
}

Trace WorkerClient::run(const LaunchRequest& request, const StageObserver& observe) {
  auto worker = borrow_worker();
  const bool simulated = is_simulator(device_);
  // The simulator and the probes keep the time themselves, and can then name the line.
  const bool stops_itself = simulated || (device_.api == Api::Cuda && is_traced(request));
  const Seconds kernel_limit =
      Seconds(request.timeout_seconds) + (stops_itself ? options_.answer_limit : Seconds());
  Stage stage = Stage::Preparing;
  Trace unfinished = empty_trace(device_, request);
  try {
    send(*worker, RunLaunch{.device_id = device_.id, .request = request});
    auto trace = await_answer<Trace>(*worker, [&](Stage reached) {
      stage = reached;
      if (observe) observe(stage);
      return stage == Stage::Running ? kernel_limit : options_.step_limit;
    });
    const Finding* error = first_error(trace);
    if (simulated || trace.accesses || error == nullptr || error->kind == FindingKind::InvalidLaunch)
      return_worker(std::move(worker));
    return trace;
  } catch (const WorkerSilent&) {
    if (stage != Stage::Running) throw;
    unfinished.findings.push_back(timeout_finding(request.timeout_seconds));
  } catch (const WorkerCrashed& crash) {
    // A kernel on a CPU runs in the worker's own memory, and can damage what is used only afterwards.
    if (stage == Stage::Preparing || simulated) throw;
    unfinished.findings.push_back(
        {.kind = FindingKind::DeviceFault,
         .message = fmt::format("The kernel most likely used a wild pointer; the simulator, sim, can name "
                                "the thread and the line. {}",
                                crash.what())});
  }
  return unfinished;
}

std::optional<std::string> WorkerClient::revive() {
  auto obituary = worker_ ? worker_->obituary() : std::nullopt;
  if (std::exchange(needs_replacing_, false) || obituary) {
    worker_.reset();
    worker_ = std::make_unique<WorkerProcess>(options_);
  }
  return obituary;
}

void run_experiment_in_worker(const WorkerOptions& options, const RunExperiment& request,
                              const UpdateObserver& on_update) {
  WorkerProcess worker(options);
  send(worker, request);
  await_answer<ExperimentEnd>(
      worker, [&](Stage) { return options.step_limit; },
      [&](const ExperimentUpdate& update) {
        on_update(update);
        if (request.pausable) send(worker, Proceed{});
      });
}

Parcel ServiceClient::call(Parcel parcel) {
  worker_.set_patience(options_.answer_limit);
  send(worker_, CallService{.device_id = device_id_, .name = name_, .parcel = std::move(parcel)});
  return await_answer<Parcel>(worker_, [&](Stage) { return options_.step_limit; });
}

std::vector<DeviceSpec> list_devices_in_worker(const WorkerOptions& options, Api api) {
  WorkerProcess worker(options);
  send(worker, ListDevices{api});
  return await_answer<std::vector<DeviceSpec>>(worker, [&](Stage) { return options.step_limit; });
}

}  // namespace warpglass
