#pragma once

#include <set>

#include "core/ptx/module.hpp"

namespace warpglass::ptx {

/// The loads that the source may not ask for. The compiler turns a short `if` into code that all threads run,
/// and then selects a result; a variable at a fixed address is safe to load, so its load goes along.
std::set<const Instruction*> find_speculative_loads(const Function& function);

}  // namespace warpglass::ptx
