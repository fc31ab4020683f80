#pragma once

#include <mutex>

#include "core/backends/simulator/machine/child_sample.hpp"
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

  Tracing(const ptx::Module& module, std::span<const Kernel> kernels, const SimulatedLaunch& launch,
          const GlobalMemory& memory);

  const SamplePlan& plan() const { return plan_; }
  /// Null for local and constant memory and the arenas, which are not traced. A window with no region is in
  /// no memory at all.
  const Window* window_of(Bits address) const;

  /// The first block is always recorded, since its size tells how many are worth recording.
  bool wants(std::uint64_t slot);
  void add(BlockEvents block, bool is_over_budget);
  /// For undoing an attempt to run blocks side by side.
  BlockSample& sample() { return sample_; }

  /// The blocks that follow are those of this child grid.
  void begin_child(std::uint32_t place, const GridLaunch& child, bool is_focus);
  bool needs_blocks_in_order() const { return is_in_child_ && children_.wants_blocks(); }

  /// Sets the outcome's log, and that of its tree if it has one. `ids` gives each launch's id by its place.
  void finish(SimulationOutcome& outcome, std::span<const std::uint32_t> ids);

 private:
  const Kernel& kernel_;
  const GlobalMemory& memory_;
  ptx::MemoryMap map_;
  std::vector<std::vector<Window>> shared_;  ///< By kernel, since each lays out its own.
  std::uint32_t running_kernel_ = 0;
  std::uint32_t most_shared_bytes_;
  std::vector<std::optional<Window>> allocations_;
  Window nowhere_;
  SamplePlan plan_;
  std::mutex mutex_;
  BlockSample sample_;
  ChildSample children_;
  bool is_in_child_ = false;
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
