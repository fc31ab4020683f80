#pragma once

#include "core/analysis/diagnoses/granules.hpp"

namespace warpglass::diagnosis {

/// Two accesses to the same bytes, at least one a write, that nothing orders.
struct Race {
  Touch first;
  Touch second;
  bool same_value = false;  ///< Both store it.
};

/// The gravest race of each pair of lines, by lines.
std::vector<Race> find_races(const AccessLog& log, const Granules& granules);

}  // namespace warpglass::diagnosis
