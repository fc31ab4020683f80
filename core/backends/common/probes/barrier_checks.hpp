#pragma once

#include "core/model/trace.hpp"

// Probes relax aligned barriers, so that they cannot hang. These read from the log what that changed.
namespace warpglass {

/// The tree's log if there is one, and else the root's.
inline const AccessLog& fullest_log(const Trace& trace) {
  return trace.tree && trace.tree->accesses ? *trace.tree->accesses : trace.accesses.value();
}

/// Threads that wait at different aligned barriers, where a run with no probes could hang.
std::optional<Finding> barriers_apart(const Trace& trace);

/// A warp that came to an aligned barrier in parts, which that would have joined and a relaxed one does not.
bool has_split_arrival(const AccessLog& log);

}  // namespace warpglass
