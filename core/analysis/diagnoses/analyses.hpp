#pragma once

#include "core/analysis/access_counts.hpp"
#include "core/analysis/diagnoses/granules.hpp"
#include "core/analysis/diagnoses/wording.hpp"

/// The parts of `diagnose`, each in its own file.
namespace warpglass::diagnosis {

using Findings = std::vector<Finding>;

/// The device's findings with their fixes, and the held-back accesses that it did not report.
Findings device_findings(const Trace& trace);
Findings failed_launches(const Trace& trace);
Findings bad_accesses(const Wording& words);
Findings divergent_barriers(const Wording& words);
Findings race_findings(const Wording& words, const Granules& granules);
Findings uninitialized_reads(const Wording& words, const Granules& granules);
Findings unwritten_outputs(const Wording& words);
Findings performance_notes(const Wording& words, const AccessCounts& counts);

}  // namespace warpglass::diagnosis
