#include "core/experiments/experiments.hpp"

#include "core/experiments/experiment_json.hpp"
#include "core/experiments/gemm/gemm.hpp"
#include "core/experiments/three_ways/three_ways.hpp"

namespace warpglass {
namespace {

template <typename Experiment>
void run_typed(Driver& driver, std::string_view settings, const Publisher<std::string>& publish) {
  Experiment::run(driver, decoded<typename Experiment::Settings>(settings),
                  [&](const Experiment::Update& update) { publish(encoded(update)); });
}

constexpr std::array kExperiments{std::pair(GemmLadder::kName, &run_typed<GemmLadder>),
                                  std::pair(ThreeWays::kName, &run_typed<ThreeWays>)};

}  // namespace

void run_named_experiment(Driver& driver, std::string_view name, std::string_view settings,
                          const Publisher<std::string>& publish) {
  for (const auto& [known, run] : kExperiments) {
    if (known == name) return run(driver, settings, publish);
  }
  throw Error("There is no experiment {}.", name);
}

}  // namespace warpglass
