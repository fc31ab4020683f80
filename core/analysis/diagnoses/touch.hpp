#pragma once

#include "core/model/access_log.hpp"

namespace warpglass::diagnosis {

/// One lane's part in an event.
struct Touch {
  std::uint32_t block = 0;  ///< A position in `AccessLog::blocks`.
  std::uint32_t event = 0;
  std::uint32_t lane = 0;
};

inline const Site& site_of(const AccessLog& log, Touch touch) {
  return log.sites[log.events[touch.event].site];
}

inline WarpAccess access_of(const AccessLog& log, Touch touch) {
  return {log, log.events[touch.event]};
}

inline std::uint32_t address_of(const AccessLog& log, Touch touch) {
  return access_of(log, touch).address(touch.lane);
}

/// Its thread's `linear_index` in the block.
inline std::uint32_t thread_of(const AccessLog& log, Touch touch) {
  return log.events[touch.event].warp * kWarpSize + touch.lane;
}

inline Touch touch_at(const AccessLog& log, std::uint32_t event, std::uint32_t lane) {
  return {static_cast<std::uint32_t>(&block_of_event(log, event) - log.blocks.data()), event, lane};
}

constexpr bool writes(const Site& site) {
  return site.kind == SiteKind::Store || site.kind == SiteKind::Atomic;
}

constexpr bool reads(const Site& site) {
  return site.kind == SiteKind::Load || site.kind == SiteKind::Atomic;
}

/// Events that follow each other in one block.
struct Stretch {
  std::uint32_t block = 0;
  std::uint32_t first = 0;
  std::uint32_t end = 0;
};

void for_each_block(const AccessLog& log, auto visit) {
  for (std::uint32_t slot = 0; slot < log.blocks.size(); ++slot) {
    const TracedBlock& block = log.blocks[slot];
    if (block.event_count > 0) visit(Stretch{slot, block.first_event, block.first_event + block.event_count});
  }
}

/// Splits a block by `&WarpEvent::phase`, or a phase by `&WarpEvent::warp`.
void for_each_part(const AccessLog& log, Stretch whole, auto key, auto visit) {
  for (std::uint32_t first = whole.first, end = first; first < whole.end; first = end) {
    while (end < whole.end && log.events[end].*key == log.events[first].*key) ++end;
    visit(Stretch{whole.block, first, end});
  }
}

/// Calls `visit(event, access)` for each load, store and atomic.
void for_each_access(const AccessLog& log, Stretch stretch, auto visit) {
  for (std::uint32_t event = stretch.first; event < stretch.end; ++event) {
    if (is_access(log.sites[log.events[event].site].kind)) visit(event, WarpAccess(log, log.events[event]));
  }
}

void for_each_access(const AccessLog& log, auto visit) {
  for_each_block(log, [&](Stretch block) { for_each_access(log, block, visit); });
}

}  // namespace warpglass::diagnosis
