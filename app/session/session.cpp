#include "app/session/session.hpp"

#include "core/model/launch_check.hpp"
#include "core/model/profiles.hpp"
#include "core/worker/discovery.hpp"

namespace warpglass {
namespace {

/// Away from the origin, where every term of every formula is zero.
constexpr Selection kFirstSelection{.block = {1, 0, 0}, .thread = {5, 3, 1}};

Selection moved_inside(Selection selection, const Trace& trace) {
  const LaunchConfig& launch = trace.request.launch;
  for (const Axis axis : kAxes) {
    selection.block[axis] = std::min(selection.block[axis], launch.grid[axis] - 1);
    selection.thread[axis] = std::min(selection.thread[axis], launch.block[axis] - 1);
  }
  if (trace.thread_log) {
    const ThreadLog& log = *trace.thread_log;
    selection.block = log.blocks[linear_index(selection.block, launch.grid) / log.block_stride].index;
  }
  return selection;
}

}  // namespace

Session::Session(const WorkerOptions& options, LaunchForm form, std::string device_id,
                 const std::function<void()>& wake)
    : catalog_{.profiles = load_profiles()},
      device_id_(std::move(device_id)),
      form_(std::move(form)),
      runner_(options, wake) {
  std::packaged_task<DeviceCatalog(const std::stop_token&)> discover([options](const std::stop_token& stop) {
    WorkerOptions stoppable = options;
    stoppable.cancelled = [stop] { return stop.stop_requested(); };
    return discover_devices(stoppable);
  });
  discovered_ = discover.get_future();
  discovery_ = std::jthread([task = std::move(discover), wake](const std::stop_token& stop) mutable {
    task(stop);
    wake();
  });
}

void Session::update() {
  if (!catalog_ready_ && discovered_.wait_for(std::chrono::seconds(0)) == std::future_status::ready) {
    catalog_ = discovered_.get();
    catalog_ready_ = true;
    if (device_id_.empty() && !catalog_.devices.empty()) device_id_ = catalog_.devices.front().id;
    launch(true);
  }
  const LaunchRunner::Report report = runner_.take_report();
  for (const RunnerEvent& event : report.events) {
    if (const auto* finished = std::get_if<LaunchFinished>(&event)) {
      accept(*finished);
    } else if (const auto* failed = std::get_if<LaunchFailed>(&event)) {
      run_notice_ = {.kind = Notice::Kind::RunFailed, .title = "The launch failed", .body = failed->message};
    } else if (!run_notice_ || run_notice_->kind == Notice::Kind::News) {
      run_notice_ = {.title = "The worker was restarted",
                     .body = std::get<WorkerReplaced>(event).message + " A new one is ready."};
    }
  }
  if (!report.busy) {
    busy_since_.reset();
  } else if (!report.events.empty()) {
    busy_since_.emplace();
  }
}

void Session::wait_until_idle() {
  for (update(); busy(); update()) std::this_thread::sleep_for(std::chrono::microseconds(200));
}

void Session::accept(const LaunchFinished& finished) {
  const Trace& trace = finished.result->trace;
  if (const Finding* error = first_error(trace)) {
    run_notice_ = {.kind = Notice::Kind::RunFailed,
                   .title = "The launch failed",
                   .body = error->message,
                   .finding = *error};
    return;
  }
  run_notice_.reset();
  const Selection selection = shown_ ? shown_->selection : kFirstSelection;
  shown_ = {
      .result = finished.result, .data = finished.form.data, .selection = moved_inside(selection, trace)};
}

const DeviceSpec* Session::device() const {
  const DeviceSpec* found = find_device(catalog_, device_id_);
  return found != nullptr && !is_profile(*found) ? found : nullptr;
}

void Session::select_device(std::string id) {
  device_id_ = std::move(id);
  launch(true);
}

void Session::edit(LaunchForm form) {
  if (form == form_) return;
  form_ = std::move(form);
  launch(false);
}

void Session::run_again() {
  launch(true);
}

void Session::cancel() {
  runner_.cancel();
  run_notice_ = {.kind = Notice::Kind::RunFailed,
                 .title = "The launch was cancelled",
                 .body = "Its worker was stopped. The next launch starts a new one."};
}

const Notice* Session::notice() const {
  if (input_notice_) return &*input_notice_;
  return run_notice_ ? &*run_notice_ : nullptr;
}

void Session::launch(bool even_if_unchanged) {
  if (!catalog_ready_) return;
  input_notice_.reset();
  run_notice_.reset();
  LaunchJob job{.form = form_};
  try {
    job.device = choose_device(catalog_, device_id_);
    job.request = make_request(form_, job.device.api);
  } catch (const Error& problem) {
    input_notice_ = {.kind = Notice::Kind::InvalidInput, .title = "This cannot run", .body = problem.what()};
    return;
  }
  if (const auto problem = check_launch(job.request.launch, job.device)) {
    input_notice_ = {.kind = Notice::Kind::InvalidInput,
                     .title = "This launch cannot run",
                     .body = problem->explanation,
                     .fix = problem->nearest,
                     .fix_label = "Use " + problem->remedy,
                     .finding = to_finding(*problem)};
    return;
  }
  if (!even_if_unchanged && !busy_since_ && shown_ && shown_->result->trace.request == job.request &&
      shown_->result->trace.device.id == job.device.id) {
    shown_->data = form_.data;
    return;
  }
  runner_.submit(std::move(job));
  if (!busy_since_) busy_since_.emplace();
}

}  // namespace warpglass
