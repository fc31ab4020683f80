#pragma once

#include <functional>

#include "app/shell/presenting/scale.hpp"

namespace warpglass {

/// Where the open lab is drawn. It scrolls if the lab is larger than the window has room for.
class LabCanvas {
 public:
  /// Calls `draw_lab` at the lab's font unit. If no picture then meets a wish to zoom to the selection, the
  /// whole lab is laid out twice as large from the next frame on, and scrolled to the selection.
  void draw(Ui& ui, const FontUnits& units, Rect area, const std::function<void(Rect)>& draw_lab);

  bool is_enlarged() const { return enlarged_; }
  void shrink() { enlarged_ = false; }

 private:
  Rect draw_scrolling(Ui& ui, Rect area, ImVec2 size, const std::function<void(Rect)>& draw_lab);

  bool enlarged_ = false;
  // As fractions of the lab's size.
  std::optional<ImVec2> wanted_centre_;
  std::optional<ImVec2> selection_;
};

}  // namespace warpglass
