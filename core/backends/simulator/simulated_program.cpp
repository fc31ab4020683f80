#include "core/backends/simulator/simulated_program.hpp"

#include <algorithm>

#include "core/backends/simulator/decode/linker.hpp"
#include "core/backends/simulator/limits.hpp"
#include "core/backends/simulator/machine/call_stacks.hpp"
#include "core/backends/simulator/machine/device_calls.hpp"
#include "core/backends/simulator/machine/global_memory.hpp"
#include "core/backends/simulator/machine/grid_runner.hpp"
#include "core/backends/simulator/machine/recorder.hpp"
#include "core/model/error.hpp"
#include "core/model/text.hpp"
#include "core/ptx/parser.hpp"

namespace warpglass {
namespace {

/// The most threads that `__launch_bounds__` and the simulator allow in a block.
std::uint64_t block_thread_limit(const ptx::Function& function) {
  const auto bounds = function.directives.find("maxntid");
  if (bounds == function.directives.end()) return sim::kMaxBlockThreads;
  std::uint64_t threads = 1;
  for (const std::uint64_t extent : bounds->second) threads = saturating_multiply(threads, extent);
  return std::min<std::uint64_t>(threads, sim::kMaxBlockThreads);
}

std::optional<std::string> launch_problem(const ptx::Function& function, const sim::Kernel& kernel,
                                          const LaunchConfig& launch) {
  const sim::Routine& entry = kernel.routines[kernel.entry];
  if (thread_count(launch) == 0) return "The launch has no threads.";
  if (const std::uint64_t limit = block_thread_limit(function); volume(launch.block) > limit) {
    return fmt::format("A block has {}, but {} allows {}.", counted(volume(launch.block), "thread"),
                       entry.name, grouped(limit));
  }
  if (const std::uint64_t bytes = std::uint64_t{kernel.static_shared_bytes} + launch.shared_bytes;
      bytes > sim::kMaxSharedBytes) {
    return fmt::format("A block needs {} of shared memory, but the simulator allows {}.",
                       counted(bytes, "byte"), byte_size_text(sim::kMaxSharedBytes));
  }
  if (warps_per_block(launch.block) * sim::CallStacks::frame_bytes(entry) > sim::kMaxBlockStackBytes) {
    return fmt::format("A block's registers and local memory need more than the simulator's {}.",
                       byte_size_text(sim::kMaxBlockStackBytes));
  }
  return std::nullopt;
}

}  // namespace

struct SimulatedProgram::Implementation {
  ptx::Module module;
  std::map<std::string, sim::Kernel> kernels;  ///< Each is decoded at its first launch.
};

SimulatedProgram::SimulatedProgram(std::string_view ptx, std::string_view main_file)
    : implementation_(std::make_unique<Implementation>(Implementation{ptx::parse(ptx, main_file)})) {}

SimulatedProgram::~SimulatedProgram() = default;

SimulationOutcome SimulatedProgram::run(const SimulatedLaunch& launch) {
  auto& [module, kernels] = *implementation_;
  if (launch.block_stride == 0 || launch.sm_count == 0)
    throw Error("The block stride and SM count must be positive.");
  if (!kernels.contains(launch.symbol))
    kernels.emplace(launch.symbol, sim::link_kernel(module, launch.symbol));
  const sim::Kernel& kernel = kernels.at(launch.symbol);
  if (auto problem = launch_problem(module.functions[kernel.entry], kernel, launch.launch)) {
    return {.findings = {{.kind = FindingKind::InvalidLaunch, .message = std::move(*problem)}}};
  }

  sim::GlobalMemory memory(module, kernel, launch);
  sim::PrintLog printed;
  std::optional<sim::Tracing> tracing;
  if (launch.tracing) tracing.emplace(module, kernel, launch, memory);
  sim::Grid grid{
      kernel, launch, memory, printed, std::chrono::steady_clock::now(), tracing ? &*tracing : nullptr};
  const std::optional<Finding> error = sim::run_grid(grid);
  memory.copy_variables_out();
  SimulationOutcome outcome = printed.take();
  if (error) outcome.findings.push_back(*error);
  if (tracing) outcome.accesses = tracing->finish();
  return outcome;
}

}  // namespace warpglass
