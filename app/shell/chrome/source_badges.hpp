#pragma once

#include "app/shell/labs.hpp"

namespace warpglass {

struct SourceBadge {
  std::string label;
  Provenance provenance = Provenance::Measured;
  bool is_caution = false;
};

/// Where the numbers of an experiment's picture came from. Among several, a measured one names its device.
std::vector<SourceBadge> badges_for(std::span<const PictureSource> sources);

/// Whether the open lab shows the session's launch, on the device that the top bar's menu names.
bool shows_session(const Labs& labs);

/// The open lab's, cut off the right of `row`, of which they take at most `most_width`. With `names_device`
/// a badge says what the device menu otherwise would.
void draw_source_badges(Ui& ui, Session& session, Labs& labs, Rect& row, float most_width, bool names_device);

}  // namespace warpglass
