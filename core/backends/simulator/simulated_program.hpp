#pragma once

#include <memory>
#include <span>
#include <variant>

#include "core/model/trace.hpp"

namespace warpglass {

/// Host memory that stands for one device allocation, or fills one `__constant__` or `__device__` variable.
struct SimulatedBuffer {
  std::string name;  ///< For messages; for a variable, its symbol in the PTX.
  std::span<std::byte> bytes;
};

/// A pointer to a buffer, or the bytes of a value.
using SimulatedArgument = std::variant<SimulatedBuffer, std::span<const std::byte>>;

struct SimulatedLaunch {
  std::string symbol;  ///< The kernel's name in the PTX.
  LaunchConfig launch;
  std::vector<SimulatedArgument> arguments;
  std::vector<SimulatedBuffer> variables;  ///< Copied in before the launch, and back after it.
  std::uint64_t block_stride = 1;          ///< Blocks 0, stride, 2 × stride… run.
  double timeout_seconds = kDefaultTimeoutSeconds;
};

struct SimulationOutcome {
  /// An error among them ended the launch early.
  std::vector<Finding> findings;
  /// By block, and within one in the order of execution.
  std::vector<PrintedText> printed;
};

/// PTX, decoded once and run a warp at a time on the CPU.
class SimulatedProgram {
 public:
  /// Throws if `ptx` cannot be parsed.
  explicit SimulatedProgram(std::string_view ptx);
  ~SimulatedProgram();
  SimulatedProgram(const SimulatedProgram&) = delete;
  SimulatedProgram& operator=(const SimulatedProgram&) = delete;

  /// Throws, naming it and its source line, if the kernel can reach an instruction that is not supported.
  SimulationOutcome run(const SimulatedLaunch& launch);

 private:
  struct Implementation;
  std::unique_ptr<Implementation> implementation_;
};

}  // namespace warpglass
