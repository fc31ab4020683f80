#include "app/shell/presenting/scale.hpp"

#include <cmath>

#include "app/shell/preferences.hpp"

namespace warpglass {

FontUnits font_units(ImVec2 window_size, std::optional<int> scale_percent, bool presenting) {
  // The room that presenting frees goes to the larger captions.
  const float fitting = fitting_em(window_size);
  const float largest = fitting * static_cast<float>(kScaleSteps.back()) / 100;
  const float chosen = scale_percent ? kReferenceEm * static_cast<float>(*scale_percent) / 100 : fitting;
  const float lab = std::min(presenting ? std::max(chosen, fitting) : chosen, largest);
  return {.chrome = std::min(lab, fitting), .lab = lab, .largest = largest};
}

int next_scale(float em, int direction) {
  const auto percent = static_cast<int>(std::lround(100 * em / kReferenceEm));
  if (direction > 0) return *std::upper_bound(kScaleSteps.begin(), kScaleSteps.end() - 1, percent);
  return *(std::lower_bound(kScaleSteps.begin() + 1, kScaleSteps.end(), percent) - 1);
}

}  // namespace warpglass
