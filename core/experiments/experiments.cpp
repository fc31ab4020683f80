#include "core/experiments/registry.hpp"
#include "core/experiments/three_ways/three_ways.hpp"

namespace warpglass {
namespace {

Registry whole_registry() {
  Registry registry{.experiments = {named_experiment<ThreeWays>()}};
  register_gemm(registry);
  register_memory(registry);
  register_split(registry);
  return registry;
}

}  // namespace

void run_named_experiment(Driver& driver, std::string_view name, std::string_view settings,
                          const Publisher<std::string>& publish) {
  for (const NamedExperiment& known : whole_registry().experiments) {
    if (known.name == name) return known.run(driver, settings, publish);
  }
  throw Error("There is no experiment {}.", name);
}

std::unique_ptr<Service> open_service(Driver& driver, std::string_view name) {
  for (const NamedService& known : whole_registry().services) {
    if (known.name == name) return known.open(driver);
  }
  throw Error("There is no service {}.", name);
}

}  // namespace warpglass
