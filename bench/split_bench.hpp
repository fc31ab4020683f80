#pragma once

namespace warpglass {

/// Splits a large product over 2, 4 and 8 equal devices, and over a GPU together with a CPU.
void time_split();

}  // namespace warpglass
