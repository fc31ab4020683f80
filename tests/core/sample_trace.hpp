#pragma once

#include "core/model/trace.hpp"

namespace warpglass::test {

/// A small trace with one of everything, made up by rule. Two blocks of 40 threads each store to `out` and to
/// a shared array, branch, wait, and load.
Trace sample_trace();

}  // namespace warpglass::test
