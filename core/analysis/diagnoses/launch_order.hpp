#pragma once

#include "core/analysis/diagnoses/touch.hpp"
#include "core/model/launch_tree.hpp"

namespace warpglass::diagnosis {

/// For each launch of a tree, the step that made it. Nothing where that was not traced.
std::vector<std::optional<Touch>> launch_steps(const LaunchTree& tree);

/// Who descends from whom, without a walk along the tree's depth.
class Ancestry {
 public:
  explicit Ancestry(const LaunchTree& tree);

  /// The ids with each grid just before its descendants.
  std::span<const std::uint32_t> depth_first() const { return depth_first_; }
  /// Whether `id` is `top` or descends from it.
  bool is_under(std::uint32_t id, std::uint32_t top) const { return place_[id] - place_[top] < size_[top]; }
  /// The deepest grid that both are under.
  std::uint32_t common_ancestor(std::uint32_t a, std::uint32_t b) const;
  /// The child of `parent` that `descendant` is under.
  std::uint32_t child_toward(std::uint32_t parent, std::uint32_t descendant) const;

 private:
  const LaunchTree& tree_;
  std::vector<std::uint32_t> depth_first_;
  std::vector<std::uint32_t> place_;  ///< In `depth_first_`.
  std::vector<std::uint32_t> size_;   ///< Of each subtree.
  std::vector<std::uint32_t> leap_;   ///< An ancestor, spaced so that any is a logarithm of leaps away.
};

/// Equal for two children of one grid, neither a tail launch, if they run one after the other.
std::vector<std::uint32_t> queue_of_each_launch(const LaunchTree& tree);

}  // namespace warpglass::diagnosis
