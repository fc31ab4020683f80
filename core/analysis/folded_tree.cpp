#include "core/analysis/folded_tree.hpp"

#include <algorithm>
#include <ranges>

namespace warpglass {
namespace {

/// Whole levels have rows from the start while they come to no more launches than this.
constexpr std::size_t kLaunchesListedAtFirst = 32;
constexpr std::uint32_t kLikeSiblingsListed = 3;
constexpr std::uint32_t kSiblingsSpreadAtOnce = 16;

bool are_like_siblings(const GridLaunch& a, const GridLaunch& b) {
  return a.parent == b.parent && a.kernel == b.kernel && a.line == b.line && a.stream == b.stream &&
         a.status == b.status && a.error == b.error;
}

}  // namespace

FoldedTree::FoldedTree(const LaunchTree& tree)
    : folds_(tree.launches.size(), Fold::Unset), is_spread_(tree.launches.size()) {
  nodes_.reserve(tree.launches.size());
  for (std::uint32_t id = 0; id < tree.launches.size(); ++id) {
    const GridLaunch& launch = tree.launches[id];
    const bool follows_like = id > 0 && are_like_siblings(tree.launches[id - 1], launch);
    nodes_.push_back({.parent = launch.parent,
                      .first_child = launch.first_child,
                      .child_count = launch.child_count,
                      .depth = launch.depth,
                      .first_alike = follows_like ? nodes_.back().first_alike : id,
                      .faults = launch.status == LaunchStatus::Ran ? 0U : 1U});
  }
  for (const TreeNode& node : std::views::reverse(nodes().subspan(1))) {
    TreeNode& parent = nodes_[node.parent];
    parent.descendants += node.descendants + 1;
    parent.levels_below = std::max(parent.levels_below, node.levels_below + 1);
    parent.faults += node.faults;
  }
  listed_depth_ = nodes_.size() <= kLaunchesListedAtFirst
                      ? nodes_.back().depth
                      : std::max(nodes_[kLaunchesListedAtFirst].depth - 1, 1U);
  place_columns();
  list_rows();
}

bool FoldedTree::lists_children(std::uint32_t id) const {
  if (folds_[id] != Fold::Unset) return folds_[id] == Fold::Open;
  const std::uint32_t depth = nodes_[id].depth;
  return depth < listed_depth_ || (depth + 1 < revealed_path_.size() && revealed_path_[depth] == id);
}

void FoldedTree::set_folded(std::uint32_t id, bool folded) {
  const TreeNode& node = nodes_[id];
  if (node.child_count == 0) return;
  folds_[id] = folded ? Fold::Shut : Fold::Open;
  if (folded) std::fill_n(is_spread_.begin() + node.first_child, node.child_count, false);
  place_columns();
  list_rows();
}

void FoldedTree::reveal(std::uint32_t id) {
  revealed_path_.assign(nodes_[id].depth + 1, id);
  bool unfolded = false;
  for (std::uint32_t above = nodes_[id].parent; above != kNoLaunch; above = nodes_[above].parent) {
    revealed_path_[nodes_[above].depth] = above;
    if (!is_folded(above)) continue;
    folds_[above] = Fold::Open;
    unfolded = true;
  }
  if (unfolded) place_columns();
  list_rows();
}

void FoldedTree::spread(LaunchRun row) {
  std::fill_n(is_spread_.begin() + row.first, std::min(row.count, kSiblingsSpreadAtOnce), true);
  list_rows();
}

std::uint32_t FoldedTree::stand_in_for(std::uint32_t id) const {
  while (nodes_[id].width == 0) id = nodes_[id].parent;
  return id;
}

void FoldedTree::place_columns() {
  for (TreeNode& node : nodes_) node.width = 0;
  for (std::size_t id = nodes_.size(); id-- > 0;) {
    TreeNode& node = nodes_[id];
    if (node.width == 0 || folds_[id] == Fold::Shut) node.width = 1;
    if (id > 0) nodes_[node.parent].width += node.width;
  }
  for (std::size_t id = 0; id < nodes_.size(); ++id) {
    const TreeNode& node = nodes_[id];
    if (node.width > 0) levels_ = node.depth + 1;
    std::uint32_t left = node.left;
    for (TreeNode& child : std::span(nodes_).subspan(node.first_child, node.child_count)) {
      if (node.width == 0 || folds_[id] == Fold::Shut) child.width = 0;
      child.left = left;
      left += child.width;
    }
  }
}

void FoldedTree::list_children(const TreeNode& parent, std::vector<LaunchRun>& rows) const {
  const std::uint32_t depth = parent.depth + 1;
  const std::uint32_t revealed = depth < revealed_path_.size() ? revealed_path_[depth] : kNoLaunch;
  bool shares_row = false;
  for (std::uint32_t id = parent.first_child; id < parent.first_child + parent.child_count; ++id) {
    const bool can_share = id - nodes_[id].first_alike >= kLikeSiblingsListed && id != revealed &&
                           folds_[id] != Fold::Open && !is_spread_[id];
    if (can_share && shares_row) {
      ++rows.back().count;
    } else {
      rows.push_back({.first = id});
    }
    shares_row = can_share;
  }
}

void FoldedTree::list_rows() {
  rows_.clear();
  std::vector<LaunchRun> waiting(1);
  while (!waiting.empty()) {
    const LaunchRun row = rows_.emplace_back(waiting.back());
    waiting.pop_back();
    if (row.count > 1 || !lists_children(row.first)) continue;
    const auto before = static_cast<std::ptrdiff_t>(waiting.size());
    list_children(nodes_[row.first], waiting);
    std::reverse(waiting.begin() + before, waiting.end());
  }
}

std::uint32_t moved_in_tree(std::span<const TreeNode> nodes, std::uint32_t id, TreeMove move) {
  const TreeNode& node = nodes[id];
  if (move == TreeMove::Parent) return id == 0 ? id : node.parent;
  if (move == TreeMove::FirstChild) return node.child_count == 0 ? id : node.first_child;
  const std::uint32_t beside = move == TreeMove::Before ? id - 1 : id + 1;
  return beside < nodes.size() && nodes[beside].depth == node.depth ? beside : id;
}

std::optional<std::uint32_t> launch_at(const LaunchTree& tree, std::span<const std::uint32_t> path) {
  std::uint32_t id = 0;
  for (const std::uint32_t place : path) {
    if (place >= tree.launches[id].child_count) return {};
    id = tree.launches[id].first_child + place;
  }
  return id;
}

}  // namespace warpglass
