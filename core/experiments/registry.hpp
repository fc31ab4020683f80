#pragma once

#include "core/experiments/experiment_json.hpp"
#include "core/experiments/experiments.hpp"
#include "core/experiments/service.hpp"

namespace warpglass {

struct NamedExperiment {
  std::string_view name;
  void (*run)(Driver& driver, std::string_view settings, const Publisher<std::string>& publish);
};

template <typename Experiment>
constexpr NamedExperiment named_experiment() {
  return {Experiment::kName,
          [](Driver& driver, std::string_view settings, const Publisher<std::string>& publish) {
            Experiment::run(driver, decoded<typename Experiment::Settings>(settings),
                            [&](const Experiment::Update& update) { publish(encoded(update)); });
          }};
}

struct NamedService {
  std::string_view name;
  std::unique_ptr<Service> (*open)(Driver& driver);
};

/// What the worker can be asked for by name.
struct Registry {
  std::vector<NamedExperiment> experiments;
  std::vector<NamedService> services;
};

void register_gemm(Registry& registry);
void register_memory(Registry& registry);
void register_split(Registry& registry);

}  // namespace warpglass
