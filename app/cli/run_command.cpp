#include "app/cli/run_report.hpp"
#include "core/analysis/thread_csv.hpp"
#include "core/model/launch_check.hpp"
#include "core/system/files.hpp"
#include "core/worker/discovery.hpp"
#include "core/worker/worker_client.hpp"

namespace warpglass {
namespace {

void check_outputs(const RunOptions& options, const LaunchRequest& request) {
  if ((options.threads || options.csv_file) && !request.records_threads) {
    throw Error("{} does not record its threads. The example thread-id does.", options.launch.source);
  }
  for (const std::string& name : options.dumps) {
    const auto argument = std::ranges::find(request.arguments, name, &Argument::name);
    if (argument == request.arguments.end() || !argument->buffer) {
      throw Error("--dump {}: {} has no pointer argument of that name.", name, request.kernel);
    }
  }
}

}  // namespace

ExitStatus run_command(const RunOptions& options, bool json) {
  const LaunchForm form = form_from(options.launch);
  const WorkerOptions worker = local_worker();
  const DeviceCatalog catalog = discover_devices(worker);
  const DeviceSpec& device = choose_device(catalog, options.launch.device);
  const LaunchRequest request = make_request(form, device.api);
  check_outputs(options, request);

  const auto problem = check_launch(request.launch, device);
  const LaunchResult result = analyse(
      *form.example, problem ? Trace{.device = device, .request = request, .findings = {to_finding(*problem)}}
                             : WorkerClient(worker, device).run(request, {}));
  if (options.csv_file && result.trace.thread_log) {
    write_file_atomically(*options.csv_file, [&](std::ostream& out) { write_thread_csv(out, result.trace); });
  }
  (json ? print_run_json : print_run_text)(result, form, options);
  const bool wrong = result.verification && result.verification->wrong > 0;
  return wrong || first_error(result.trace) != nullptr ? ExitStatus::Failed : ExitStatus::Fine;
}

}  // namespace warpglass
