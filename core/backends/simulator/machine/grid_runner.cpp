#include "core/backends/simulator/machine/grid_runner.hpp"

#include <algorithm>
#include <future>
#include <thread>

#include "core/backends/simulator/machine/block_runner.hpp"
#include "core/backends/simulator/machine/global_memory.hpp"

namespace warpglass::sim {
namespace {

/// Less work than this takes about as long as starting threads.
constexpr std::uint64_t kOperationsWorthSharing = 20'000;
/// Watching written bytes has a cost: with more than this many for each operation and core, one core is
/// faster.
constexpr std::uint64_t kWatchedBytesPerOperation = 2;
/// Neighbouring blocks write to the same cache lines, so a core takes several at a time.
constexpr std::uint64_t kBatchesPerCore = 16;
/// For the registers of all cores together.
constexpr std::uint64_t kSharedRunBytes = std::uint64_t{1} << 30U;

struct CoreResult {
  bool completed = false;
  std::optional<Finding> timeout;
};

CoreResult run_batches(Grid& grid, std::uint8_t core, std::atomic<std::uint64_t>& next, std::uint64_t batch,
                       std::uint64_t blocks) {
  try {
    BlockRunner runner(grid, core);
    for (std::uint64_t first = next.fetch_add(batch); first < blocks; first = next.fetch_add(batch)) {
      for (std::uint64_t i = first; i < std::min(first + batch, blocks); ++i) {
        runner.run(i * grid.request.block_stride);
      }
    }
    return {.completed = true};
  } catch (const Fault& fault) {
    if (fault.finding.kind == FindingKind::Timeout) return {.timeout = fault.finding};
    grid.abandoned = true;
  } catch (const Contention&) {
    grid.abandoned = true;
  }
  return {};
}

/// Tries all blocks but the first side by side. Each core takes its blocks in order, so if no core touches a
/// word that another writes, the result is that of one core. Otherwise, and after a fault, it is undone.
bool try_side_by_side(Grid& grid, std::uint64_t blocks, std::uint64_t cores) {
  grid.memory.begin_sharing();
  const auto sample_before = grid.tracing != nullptr ? std::optional(grid.tracing->sample()) : std::nullopt;
  std::atomic<std::uint64_t> next = 1;
  const std::uint64_t batch = divide_rounding_up(blocks, cores * kBatchesPerCore);
  std::vector<std::future<CoreResult>> running;
  for (std::uint8_t core = 1; core <= static_cast<std::uint8_t>(cores); ++core) {
    running.push_back(
        std::async(std::launch::async, run_batches, std::ref(grid), core, std::ref(next), batch, blocks));
  }
  bool completed = true;
  std::optional<Finding> timeout;
  for (std::future<CoreResult>& core : running) {
    CoreResult result = core.get();
    completed = completed && result.completed;
    if (!timeout) timeout = std::move(result.timeout);
  }
  grid.abandoned = false;
  grid.memory.end_sharing(completed);
  if (!completed && sample_before) grid.tracing->sample() = *sample_before;
  if (timeout) throw Fault{*timeout};
  return completed;
}

std::uint64_t usable_cores(const Grid& grid, std::uint64_t blocks) {
  const std::uint64_t offered =
      grid.request.cores != 0 ? grid.request.cores : std::thread::hardware_concurrency();
  const std::uint64_t block_bytes = warps_per_block(grid.request.launch.block) *
                                    CallStacks::frame_bytes(grid.kernel.routines[grid.kernel.entry]);
  return std::min<std::uint64_t>(
      {offered, blocks - 1, GlobalMemory::kMaxCores, kSharedRunBytes / block_bytes});
}

}  // namespace

std::optional<Finding> run_grid(Grid& grid) {
  const std::uint64_t stride = grid.request.block_stride;
  const std::uint64_t blocks = divide_rounding_up(volume(grid.request.launch.grid), stride);
  try {
    // The first block shows how much work there is, and which buffers are written.
    BlockRunner runner(grid, 0);
    const std::uint64_t operations = saturating_multiply(runner.run(0), blocks - 1);
    const std::uint64_t cores = usable_cores(grid, blocks);
    const bool pays = cores > 1 && !grid.bad_access && operations >= kOperationsWorthSharing &&
                      operations >= grid.memory.written_bytes() / (kWatchedBytesPerOperation * cores);
    if (pays && try_side_by_side(grid, blocks, cores)) return std::nullopt;
    for (std::uint64_t i = 1; i < blocks; ++i) runner.run(i * stride);
  } catch (const Fault& fault) {
    return grid.bad_access.value_or(fault.finding);
  }
  return grid.bad_access;
}

}  // namespace warpglass::sim
