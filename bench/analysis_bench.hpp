#pragma once

namespace warpglass {

/// Times the counts and the diagnoses of made-up logs of up to ten million warp events. Needs about 3 GB.
void time_analyses();

}  // namespace warpglass
