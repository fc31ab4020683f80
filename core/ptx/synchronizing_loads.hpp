#pragma once

#include <set>

#include "core/ptx/module.hpp"

namespace warpglass::ptx {

/// The loads that idioms older than `cuda::atomic` use beside other threads' writes on purpose: a volatile
/// load on which the end of a loop depends, and the first guess of a compare-and-swap loop.
std::set<const Instruction*> find_synchronizing_loads(const Function& function);

}  // namespace warpglass::ptx
