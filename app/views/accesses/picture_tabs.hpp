#pragma once

#include "app/session/session.hpp"
#include "app/widgets/controls.hpp"
#include "app/widgets/panels.hpp"

namespace warpglass {

enum class AccessTab : std::uint8_t { Elements, Coalescing, Banks, Divergence, Compare, Findings };

/// In the order of `AccessTab`. The keys are the names of `render`'s views.
std::vector<Option> access_tab_options();

/// The tabs from `Coalescing` to `Compare`. `live` has an access log, and so has `pinned` unless it is null.
Explanation draw_picture_tab(Ui& ui, AccessTab tab, ShownLaunch& live, const ShownLaunch* pinned, Rect box);

}  // namespace warpglass
