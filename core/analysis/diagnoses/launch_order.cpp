#include "core/analysis/diagnoses/launch_order.hpp"

#include <algorithm>
#include <map>
#include <ranges>

namespace warpglass::diagnosis {

std::vector<std::optional<Touch>> launch_steps(const LaunchTree& tree) {
  std::vector<std::optional<Touch>> steps(tree.launches.size());
  if (!tree.accesses) return steps;
  const AccessLog& log = *tree.accesses;
  for_each_block(log, [&](Stretch stretch) {
    const TracedBlock& block = log.blocks[stretch.block];
    const std::span<const GridLaunch> children = std::ranges::equal_range(
        children_of(tree, tree.launches[block.grid]), block.number, {}, &GridLaunch::parent_block);
    if (children.empty()) return;
    // By thread: its submitted children, the last first.
    std::map<std::uint32_t, std::vector<std::size_t>> waiting;
    for (const GridLaunch& child : std::views::reverse(children)) {
      if (child.was_submitted != 0)
        waiting[child.parent_thread].push_back(static_cast<std::size_t>(&child - tree.launches.data()));
    }
    for (std::uint32_t event = stretch.first; event < stretch.end; ++event) {
      if (log.sites[log.events[event].site].kind != SiteKind::Launch) continue;
      for_each_lane(log.events[event].lanes, [&](unsigned lane) {
        const Touch step{stretch.block, event, lane};
        std::vector<std::size_t>& own = waiting[thread_of(log, step)];
        if (own.empty()) return;
        steps[own.back()] = step;
        own.pop_back();
      });
    }
  });
  return steps;
}

Ancestry::Ancestry(const LaunchTree& tree)
    : tree_(tree),
      depth_first_(tree.launches.size()),
      place_(tree.launches.size()),
      size_(tree.launches.size(), 1),
      leap_(tree.launches.size()) {
  const std::vector<GridLaunch>& all = tree.launches;
  for (std::size_t id = all.size(); id-- > 1;) size_[all[id].parent] += size_[id];
  for (std::uint32_t id = 1; id < all.size(); ++id) {
    const std::uint32_t parent = all[id].parent;
    place_[id] = id == all[parent].first_child ? place_[parent] + 1 : place_[id - 1] + size_[id - 1];
    depth_first_[place_[id]] = id;
    const std::uint32_t near = leap_[parent];
    const std::uint32_t far = leap_[near];
    leap_[id] = all[parent].depth - all[near].depth == all[near].depth - all[far].depth ? far : parent;
  }
}

std::uint32_t Ancestry::common_ancestor(std::uint32_t a, std::uint32_t b) const {
  while (!is_under(b, a)) a = is_under(b, leap_[a]) ? tree_.launches[a].parent : leap_[a];
  return a;
}

std::uint32_t Ancestry::child_toward(std::uint32_t parent, std::uint32_t descendant) const {
  const GridLaunch& grid = tree_.launches[parent];
  const auto places = std::span(place_).subspan(grid.first_child, grid.child_count);
  const auto after = std::ranges::upper_bound(places, place_[descendant]);
  return grid.first_child + static_cast<std::uint32_t>(after - places.begin()) - 1;
}

std::vector<std::uint32_t> queue_of_each_launch(const LaunchTree& tree) {
  std::vector<std::uint32_t> queues(tree.launches.size());
  for (const GridLaunch& parent : tree.launches) {
    std::map<std::pair<LaunchStream, std::uint64_t>, std::uint32_t> first_in_stream;
    for (std::uint32_t id = parent.first_child; id < parent.first_child + parent.child_count; ++id) {
      const GridLaunch& child = tree.launches[id];
      queues[id] = id;
      if (child.stream != LaunchStream::Default && child.stream != LaunchStream::Named) continue;
      // Events may order any two streams, except the two kinds that cannot take one.
      std::pair<LaunchStream, std::uint64_t> stream;
      if (!tree.uses_events)
        stream = {child.stream,
                  child.stream == LaunchStream::Named ? child.named_stream : child.parent_block};
      queues[id] = first_in_stream.try_emplace(stream, id).first->second;
    }
  }
  return queues;
}

}  // namespace warpglass::diagnosis
