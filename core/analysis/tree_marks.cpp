#include "core/analysis/tree_marks.hpp"

#include <algorithm>

namespace warpglass {
namespace {

void take_into_mark(TreeMark& mark, const TreeNode& node) {
  ++mark.launches.count;
  mark.width += node.width;
  mark.hidden += node.descendants;
  mark.hidden_levels = std::max(mark.hidden_levels, node.levels_below);
  mark.faults += node.faults;
}

/// Starts at sibling `id`, and takes no launch from `end` on.
TreeMark mark_from(const FoldedTree& tree, std::uint32_t id, std::uint32_t end, double least_width) {
  const std::span<const TreeNode> nodes = tree.nodes();
  const TreeNode& first = nodes[id];
  TreeMark mark{.launches = {.first = id, .count = 0}, .left = first.left};
  take_into_mark(mark, first);
  if (first.width >= least_width) return mark;
  for (++id; id < end && nodes[id].width < least_width; ++id) {
    const bool is_alike = mark.are_alike && nodes[id].first_alike == first.first_alike;
    if (!is_alike && mark.width >= least_width) break;
    mark.are_alike = is_alike;
    take_into_mark(mark, nodes[id]);
  }
  return mark;
}

}  // namespace

std::vector<TreeMark> marks_in(const FoldedTree& tree, const TreeWindow& window) {
  const std::span<const TreeNode> nodes = tree.nodes();
  std::vector<TreeMark> marks{mark_from(tree, 0, 1, window.least_width)};
  for (std::size_t i = 0; i < marks.size(); ++i) {
    const LaunchRun run = marks[i].launches;
    const TreeNode& parent = nodes[run.first];
    if (run.count > 1 || parent.child_count == 0 || tree.is_folded(run.first) ||
        parent.width < window.least_width || parent.depth > window.deepest)
      continue;
    marks[i].hidden = marks[i].hidden_levels = 0;
    const std::uint32_t end = parent.first_child + parent.child_count;
    for (std::uint32_t id = parent.first_child; id < end;) {
      // Bundles start from the first sibling even off screen, so that they do not change as the view pans.
      const TreeMark mark = mark_from(tree, id, end, window.least_width);
      id += mark.launches.count;
      marks[i].faults -= mark.faults;
      if (mark.left + mark.width > window.left && mark.left < window.right) marks.push_back(mark);
    }
  }
  return marks;
}

std::uint32_t launch_in_column(const FoldedTree& tree, LaunchRun siblings, double column) {
  const auto nodes = tree.nodes().subspan(siblings.first, siblings.count - 1);
  const auto found = std::ranges::partition_point(
      nodes, [&](const TreeNode& node) { return node.left + node.width <= column; });
  return siblings.first + static_cast<std::uint32_t>(found - nodes.begin());
}

}  // namespace warpglass
