#include "app/session/shown_launch.hpp"

#include "core/analysis/grid_trace.hpp"
#include "core/analysis/stepping.hpp"
#include "core/analysis/tree_timeline.hpp"

namespace warpglass {
namespace {

std::optional<std::uint32_t> launching_event(const AccessLog& log, const LaunchTree& tree, std::uint32_t id) {
  const GridLaunch& launch = tree.launches[id];
  const TracedBlock* block = find_traced_block(log, launch.parent_block);
  if (block == nullptr || launch.was_submitted == 0) return {};
  std::uint32_t earlier = 0;
  for (std::uint32_t sibling = tree.launches[launch.parent].first_child; sibling < id; ++sibling) {
    const GridLaunch& other = tree.launches[sibling];
    if (other.parent_block == launch.parent_block && other.parent_thread == launch.parent_thread)
      earlier += other.was_submitted;
  }
  for (std::uint32_t at = block->first_event; at < block->first_event + block->event_count; ++at) {
    const WarpEvent& event = log.events[at];
    if (log.sites[event.site].kind == SiteKind::Launch && event.warp == launch.parent_thread / kWarpSize &&
        has_lane(event.lanes, launch.parent_thread % kWarpSize) && earlier-- == 0)
      return at;
  }
  return {};
}

/// A launch that failed is a node of the tree, but it is its parent that has a step to show.
std::uint32_t grid_showing(const LaunchTree& tree, const Finding& finding) {
  if (finding.event && !finding.launch) return 0;
  if (finding.event && tree.accesses) return block_of_event(*tree.accesses, *finding.event).grid;
  return finding.threads.empty() ? finding.launch.value_or(0) : finding.threads.front().launch;
}

}  // namespace

Selection moved_inside(Selection selection, const Trace& trace, bool keeps_block) {
  const LaunchConfig& launch = trace.request.launch;
  for (const Axis axis : kAxes) {
    selection.block[axis] = std::min(selection.block[axis], launch.grid[axis] - 1);
    selection.thread[axis] = std::min(selection.thread[axis], launch.block[axis] - 1);
  }
  if (keeps_block) return selection;
  if (trace.accesses && !trace.accesses->blocks.empty()) {
    selection.block = index_at(
        nearest_traced_block(*trace.accesses, linear_index(selection.block, launch.grid)), launch.grid);
  } else if (trace.thread_log) {
    const ThreadLog& log = *trace.thread_log;
    selection.block = log.blocks[linear_index(selection.block, launch.grid) / log.block_stride].index;
  }
  return selection;
}

void open_grid(ShownLaunch& shown, std::uint32_t id) {
  if (id == (shown.child ? shown.child->id : 0)) return;
  if (const std::optional<OpenChild> child = shown.child)
    shown = {.result = child->whole, .data = child->data, .selection = child->selection};
  if (id == 0) return;
  const auto grid = std::make_shared<const LaunchResult>(analyse_grid(*shown.result, id));
  shown = {.result = grid,
           .selection = moved_inside(kFirstSelection, grid->trace, false),
           .child = OpenChild{id, shown.result, shown.data, shown.selection}};
}

void open_launcher(ShownLaunch& shown, std::uint32_t id) {
  const LaunchTree& tree = whole_result(shown)->trace.tree.value();
  const ThreadName launcher = launcher_of(tree, tree.launches.at(id));
  open_grid(shown, launcher.launch);
  shown.selection = {.block = launcher.block, .thread = launcher.thread};
  const std::optional<AccessLog>& log = shown.result->trace.accesses;
  shown.event = log ? launching_event(*log, tree, id) : std::nullopt;
}

Finding follow_finding(ShownLaunch& shown, std::size_t& position) {
  const std::shared_ptr<const LaunchResult> result = shown.result;
  const Finding& finding = result->findings.at(position);
  if (!result->trace.tree) return finding;
  const std::uint32_t id = grid_showing(*result->trace.tree, finding);
  const std::vector<Finding> own = findings_of_grid({&finding, 1}, result->trace, id);
  if (own.empty() || !was_accepted(result->trace.tree->launches.at(id)))
    return {.kind = finding.kind, .severity = finding.severity, .message = finding.message};
  if (id != 0)
    position = findings_of_grid(std::span(result->findings).first(position), result->trace, id).size();
  open_grid(shown, id);
  return own.front();
}

}  // namespace warpglass
