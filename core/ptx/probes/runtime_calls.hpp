#pragma once

#include "core/ptx/probes/function_probes.hpp"

namespace warpglass::ptx {

bool uses_heap(const Reach& reach);

/// Sends a call that launches a kernel, allocates or frees through its wrapper. Nothing for any other
/// instruction.
std::vector<TextEdit> wrap_runtime_call(const ProbeContext& context, const Function& function,
                                        std::size_t index);

/// Gives a kernel the parameter that says which grid of the tree it is.
std::vector<TextEdit> add_grid_parameter(const Function& kernel);

}  // namespace warpglass::ptx
