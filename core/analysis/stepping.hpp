#pragma once

#include <functional>

#include "core/analysis/warp_steps.hpp"

// Events are named by their positions in `AccessLog::events`.
namespace warpglass {

/// `Step` is every event, as the Divergence picture draws them.
enum class StepUnit : std::uint8_t { Line, Access, Barrier, Step };

/// Whose events are stepped through: one warp's, or with no warp the whole block's.
struct StepScope {
  TracedBlock block;
  std::optional<std::uint32_t> warp;
  std::optional<MemorySpace> space;  ///< Stepping by access passes over requests to the other one.

  const LongBlockSteps* index = nullptr;  ///< Spares a walk through the other warps of a long block.

  bool operator==(const StepScope&) const = default;
};

/// Whether the event is an access to that space. One whose lanes reach both counts as its first lane does.
bool is_request_to(const AccessLog& log, const WarpEvent& event, MemorySpace space);

/// Where stepping stops, ascending. A line's stop is its last event, so that the line has run, and a block's
/// stop at a barrier is its last warp's arrival. Stepping by barrier also stops at the end.
std::vector<std::uint32_t> step_stops(const AccessLog& log, const StepScope& scope, StepUnit unit);

/// The stop after or before `event`, which need not be a stop. From no event: the first, or the last.
std::optional<std::uint32_t> next_stop(std::span<const std::uint32_t> stops,
                                       std::optional<std::uint32_t> event);
std::optional<std::uint32_t> previous_stop(std::span<const std::uint32_t> stops,
                                           std::optional<std::uint32_t> event);

/// The first event after `after` that is `wanted`, going round to the start of the scope if need be.
std::optional<std::uint32_t> next_event_where(const AccessLog& log, const StepScope& scope,
                                              std::optional<std::uint32_t> after,
                                              const std::function<bool(const WarpEvent&)>& wanted);

/// Where another warp stands when `event`'s warp is at `event`: its same pass of the same site, or its last
/// pass if it made fewer. If it never came there, its last event of that phase or an earlier one.
std::optional<std::uint32_t> matching_event(const AccessLog& log, std::uint32_t event,
                                            const TracedBlock& block, std::uint32_t warp,
                                            const LongBlockSteps* index = nullptr);

/// The number of the traced block nearest to this one. With none traced, its own.
std::uint64_t nearest_traced_block(const AccessLog& log, std::uint64_t number);

}  // namespace warpglass
