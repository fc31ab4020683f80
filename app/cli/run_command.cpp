#include "app/cli/run_report.hpp"
#include "core/analysis/thread_csv.hpp"
#include "core/model/profiles.hpp"
#include "core/model/text.hpp"
#include "core/system/files.hpp"
#include "core/worker/discovery.hpp"
#include "core/worker/worker_client.hpp"

namespace warpglass {
namespace {

/// Checks the request before it runs, which for a file is as soon as its signature is known.
class CheckedBackend final : public Backend {
 public:
  CheckedBackend(const DeviceSpec& device, const RunOptions& options)
      : client_(local_worker(), device), options_(options), simulated_(is_simulator(device)) {}

  KernelInfo inspect(const ProgramSource& source, const std::string& kernel) override {
    return client_.inspect(source, kernel);
  }

  Trace run(const LaunchRequest& request, const StageObserver& observe) override {
    if ((options_.threads || options_.csv_file) && !request.records_threads && !simulated_) {
      throw Error(
          "{} does not record its threads on this device. Use --device sim, or the example thread-id.",
          request.kernel);
    }
    for (const std::string& name : options_.dumps) {
      const Argument* argument = find_argument(request, name);
      if (argument == nullptr || argument->parameter.kind == ArgumentKind::Value ||
          argument->parameter.kind == ArgumentKind::Local) {
        throw Error("--dump {}: {} has no pointer argument of that name.", name, request.kernel);
      }
    }
    return client_.run(request, observe);
  }

 private:
  WorkerClient client_;
  const RunOptions& options_;
  bool simulated_;
};

DeviceSpec device_for(const std::string& id, const LaunchForm& form) {
  // The simulator needs no driver, so none is started.
  return choose_device(
      is_simulator_id(id) ? DeviceCatalog{.devices = simulated_devices()} : discover_devices(local_worker()),
      id, needs_cuda(form));
}

}  // namespace

ExitStatus run_command(const RunOptions& options, bool json) {
  const LaunchForm form = form_from(options.launch);
  const DeviceSpec device = device_for(options.launch.device, form);
  CheckedBackend backend(device, options);
  std::optional<KernelInfo> info;
  const LaunchResult result = run_form(backend, device, form, {}, info);
  if (info && !info->log.empty()) fmt::print(stderr, "{}\n", trimmed(info->log));
  if (options.csv_file && result.trace.thread_log) {
    write_file_atomically(*options.csv_file, [&](std::ostream& out) { write_thread_csv(out, result.trace); });
  }
  (json ? print_run_json : print_run_text)(result, form, options);
  const bool wrong = result.verification && result.verification->wrong > 0;
  return wrong || first_error(result.trace) != nullptr ? ExitStatus::Failed : ExitStatus::Fine;
}

}  // namespace warpglass
