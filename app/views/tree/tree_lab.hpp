#pragma once

#include "app/views/tree/side_pictures.hpp"
#include "app/widgets/controls.hpp"

namespace warpglass {

enum class TreeTab : std::uint8_t { Tree, ThreeWays };

/// In the order of `TreeTab`. The keys are the names of `render`'s views.
std::vector<Option> tree_tab_options();

/// Arranges the source of a kernel that launches kernels, its tree, and the sentence that explains a launch.
class TreeLab {
 public:
  void draw(Ui& ui, Session& session, Rect area);
  void show(TreeTab tab) { tab_ = tab; }

 private:
  TreeTab tab_ = TreeTab::Tree;
  TreeCursor cursor_;
  SidePictures side_;
};

}  // namespace warpglass
