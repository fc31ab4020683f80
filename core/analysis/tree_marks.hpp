#pragma once

#include "core/analysis/folded_tree.hpp"

namespace warpglass {

/// The part of a tree's diagram that is on screen, in columns and levels.
struct TreeWindow {
  double left = 0;
  double right = 0;
  double deepest = 0;
  double least_width = 0;  ///< Of a launch that can be seen by itself.
};

/// One launch, or a bundle of siblings that are too narrow to tell apart.
struct TreeMark {
  LaunchRun launches;
  std::uint32_t left = 0;
  std::uint32_t width = 0;
  bool are_alike = true;
  /// Of the descendants that have no marks, because they are folded or too narrow.
  std::uint32_t hidden = 0;
  std::uint32_t hidden_levels = 0;
  std::uint32_t faults = 0;  ///< Among its launches and the hidden ones.
};

/// Parents come before their children. A level has at most about two marks for each `least_width`.
std::vector<TreeMark> marks_in(const FoldedTree& tree, const TreeWindow& window);

/// Of `siblings`, the one in that column, or the nearest.
std::uint32_t launch_in_column(const FoldedTree& tree, LaunchRun siblings, double column);

}  // namespace warpglass
