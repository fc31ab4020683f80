#pragma once

#include "core/analysis/diagnoses/race_ledger.hpp"

namespace warpglass::diagnosis {

/// Adds the races between different grids of a tree, whose log this is.
void add_races_between_grids(RaceLedger& ledger, const LaunchTree& tree, const AccessLog& log,
                             const Granules& granules);

}  // namespace warpglass::diagnosis
