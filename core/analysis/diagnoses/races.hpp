#pragma once

#include "core/analysis/diagnoses/granules.hpp"
#include "core/model/launch_tree.hpp"

namespace warpglass::diagnosis {

/// Two accesses to the same bytes, at least one a write, that nothing orders.
struct Race {
  Touch first;
  Touch second;
  /// A warning if both store the same value, and a note if the source may not ask for the load.
  Severity severity = Severity::Error;
};

/// The gravest race of each pair of lines, by lines. The log of a tree needs that tree.
std::vector<Race> find_races(const AccessLog& log, const Granules& granules,
                             const LaunchTree* tree = nullptr);

}  // namespace warpglass::diagnosis
