#include "core/experiments/gemm/gemm.hpp"
#include "core/experiments/gemm/studies/study.hpp"
#include "core/experiments/registry.hpp"

namespace warpglass {

void register_gemm(Registry& registry) {
  registry.experiments.push_back(named_experiment<GemmLadder>());
  registry.experiments.push_back(named_experiment<GemmStudy>());
}

}  // namespace warpglass
