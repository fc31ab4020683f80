#pragma once

#include <mutex>

#include "core/backends/simulator/machine/context.hpp"
#include "core/model/block_sample.hpp"
#include "core/ptx/memory_map.hpp"

namespace warpglass::sim {

/// The trace of one launch, to which all cores add their blocks.
class Tracing {
 public:
  /// Where a window of addresses lies in the log.
  struct Window {
    std::uint16_t region = kNoRegion;
    Bits start = 0;
    std::uint32_t log_start = 0;
  };

  Tracing(const ptx::Module& module, const Kernel& kernel, const SimulatedLaunch& launch,
          const GlobalMemory& memory);

  const SamplePlan& plan() const { return plan_; }
  /// Null for local and constant memory, which are not traced. A window with no region is in no memory at
  /// all.
  const Window* window_of(Bits address) const;

  /// The first block is always recorded, since its size tells how many are worth recording.
  bool wants(std::uint64_t slot);
  void add(BlockEvents block, bool is_over_budget);
  /// For undoing an attempt to run blocks side by side.
  BlockSample& sample() { return sample_; }

  AccessLog finish() const;

 private:
  const Kernel& kernel_;
  ptx::MemoryMap map_;
  std::vector<Window> shared_;
  std::vector<std::optional<Window>> allocations_;
  Window nowhere_;
  SamplePlan plan_;
  std::mutex mutex_;
  BlockSample sample_;
};

/// Records the events of the block that one core is running.
class Recorder {
 public:
  explicit Recorder(Tracing& tracing) : tracing_(tracing) {}

  /// False if this block is not to be recorded.
  bool begin(std::uint64_t slot);
  void end(bool completed);

  /// Records the context's warp reaching `operation` with `lanes`, of which the active ones pass its guard.
  /// An access it also runs, and then returns true.
  bool record(const Operation& operation, Context& context, Mask lanes);

 private:
  void record_access(const Site& site, const Operation& operation, Context& context);
  bool has_room(std::uint32_t words);

  Tracing& tracing_;
  BlockEvents block_;
  bool is_over_budget_ = false;
};

}  // namespace warpglass::sim
