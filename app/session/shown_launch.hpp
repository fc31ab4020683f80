#pragma once

#include "app/session/launch_result.hpp"

namespace warpglass {

struct Selection {
  Index3 block;
  Index3 thread;

  bool operator==(const Selection&) const = default;
};

/// Away from the origin, where every term of every formula is zero.
inline constexpr Selection kFirstSelection{.block = {1, 0, 0}, .thread = {5, 3, 1}};

/// Unless `keeps_block`, it also moves to a block that was traced.
Selection moved_inside(Selection selection, const Trace& trace, bool keeps_block);

/// A grid of a launch tree that is shown in place of the host's, and what is needed to go back.
struct OpenChild {
  std::uint32_t id = 0;
  std::shared_ptr<const LaunchResult> whole;
  std::optional<Dim3> data;
  Selection selection;
};

/// A finished launch on screen. Every picture of it shares the one selection.
struct ShownLaunch {
  std::shared_ptr<const LaunchResult> result;
  std::optional<Dim3> data;
  Selection selection;
  /// The step that the Accesses lab stands at: an event of the selected block, in the access log.
  std::optional<std::uint32_t> event;
  /// If set, all of the above are of that grid alone.
  std::optional<OpenChild> child;
};

inline const std::shared_ptr<const LaunchResult>& whole_result(const ShownLaunch& shown) {
  return shown.child ? shown.child->whole : shown.result;
}

/// Shows one grid of the launch's tree. The host's, and with it the whole result, is 0.
void open_grid(ShownLaunch& shown, std::uint32_t id);

/// Shows the grid that made launch `id`, at the thread and, if it was traced, the step that did.
void open_launcher(ShownLaunch& shown, std::uint32_t id);

/// Shows the grid in which the finding at `position` can be seen. Returns the finding in that grid's terms,
/// and moves `position` to its place among that grid's findings.
Finding follow_finding(ShownLaunch& shown, std::size_t& position);

}  // namespace warpglass
