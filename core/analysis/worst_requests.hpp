#pragma once

#include "core/analysis/access_counts.hpp"

namespace warpglass {

/// Positions in `AccessLog::events`. Of equally bad requests, the first.
struct WorstRequests {
  /// With the most sectors beyond the least that its bytes need. Empty if no request has any.
  std::optional<std::uint32_t> global;
  /// The load or store with the most conflicts. Empty if none has any.
  std::optional<std::uint32_t> shared;

  bool operator==(const WorstRequests&) const = default;
};

/// `counts` are those of `log`, and tell which sites need no look.
WorstRequests find_worst_requests(const AccessLog& log, const AccessCounts& counts);

/// Loads, stores and atomics together.
GlobalCounts all_global(const EventCounts& counts);
/// Loads and stores together.
SharedCounts all_shared(const EventCounts& counts);

}  // namespace warpglass
