#pragma once

#include <optional>
#include <span>

namespace warpglass::test {

/// Of a running process.
std::optional<double> resident_megabytes(int process);

/// Whether evenly spaced samples show a leak. Caches fill during the first third, which is left out, and a
/// large launch comes and goes, so it compares the least sample of each quarter of the rest. A leak raises
/// each above the one before.
bool grows_steadily(std::span<const double> megabytes);

}  // namespace warpglass::test
