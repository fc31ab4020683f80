#pragma once

#include "core/model/trace.hpp"

namespace warpglass {

/// The traced blocks of one grid, in the log of a launch tree.
std::span<const TracedBlock> blocks_of_grid(const AccessLog& log, std::uint32_t id);

/// One grid of `whole.tree`, as if the host had launched it, for the views that know no trees. A child has no
/// arguments, kernel time or printed text, since those are the host's launch's. Its buffers are as the whole
/// tree left them. Do not `diagnose` it: what other grids did is missing.
Trace trace_of_grid(const Trace& whole, std::uint32_t id);

/// Those of the whole trace's findings that are about this grid or name a thread of it, pointing into
/// `trace_of_grid`. They name only its threads.
std::vector<Finding> findings_of_grid(std::span<const Finding> findings, const Trace& whole,
                                      std::uint32_t id);

}  // namespace warpglass
