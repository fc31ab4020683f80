#include "app/cli/commands.hpp"
#include "core/model/text.hpp"
#include "core/worker/discovery.hpp"

namespace warpglass {
namespace {

void print_device(const DeviceSpec& device) {
  const bool cuda = device.api == Api::Cuda;
  const auto& capability = device.compute_capability;
  fmt::print(
      "  {:<9} {}\n  {:<9} {}{}, {}, up to {} per {}{}\n", device.id, device.name, "",
      capability ? fmt::format("compute capability {}.{}, ", capability->major, capability->minor) : "",
      counted(device.sm_count, cuda ? "SM" : "compute unit"), byte_size_text(device.memory_bytes),
      counted(device.limits.max_threads_per_block, cuda ? "thread" : "work-item"),
      cuda ? "block" : "work-group", is_profile(device) ? "" : "; " + device.driver);
}

}  // namespace

ExitStatus devices_command(const CommonOptions& common) {
  const DeviceCatalog catalog = discover_devices(common.workers);
  if (common.json) {
    Json report = json_report();
    report["devices"] = catalog.devices;
    report["profiles"] = catalog.profiles;
    report["unavailable"] = Json::array();
    for (const UnavailableApi& missing : catalog.unavailable) {
      report["unavailable"].push_back({{"api", id_prefix(missing.api)}, {"reason", missing.reason}});
    }
    print_json(report);
    return ExitStatus::Fine;
  }
  fmt::print("Devices\n");
  for (const DeviceSpec& device : catalog.devices) {
    if (!device.id.starts_with("sim:")) print_device(device);
  }
  for (const UnavailableApi& missing : catalog.unavailable)
    fmt::print("  {} is off. {}\n", api_title(missing.api), missing.reason);
  fmt::print("Profiles, for occupancy and as sim:PROFILE\n");
  for (const DeviceSpec& profile : catalog.profiles) print_device(profile);
  return ExitStatus::Fine;
}

}  // namespace warpglass
