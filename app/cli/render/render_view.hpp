#pragma once

#include "app/cli/render/render_options.hpp"
#include "app/shell/labs.hpp"

namespace warpglass {

/// A lab, and the picture in it.
struct RenderView {
  std::string name;
  Lab lab = Lab::Threads;
  PictureKind picture = PictureKind::Grid;
  AccessTab tab = AccessTab::Elements;
  TreeTab tree_tab = TreeTab::Tree;
  ThreadStyle style;
};

inline bool is_experiment(const RenderView& view) {
  return view.lab == Lab::Gemm || view.lab == Lab::Memory || view.lab == Lab::MultiGpu;
}

/// With commas between them.
std::string view_names();

/// Throws if there is no such view, or if an option that was given belongs to another kind of view.
RenderView parse_view(const RenderOptions& options);

}  // namespace warpglass
