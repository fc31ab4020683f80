#include "app/views/accesses/picture_tabs.hpp"

namespace warpglass {

std::vector<Option> access_tab_options() {
  return {{"accesses", "Elements"},     {"coalescing", "Coalescing"}, {"banks", "Banks"},
          {"divergence", "Divergence"}, {"compare", "Compare"},       {"findings", "Findings"}};
}

Explanation draw_picture_tab(Ui& ui, AccessTab tab, ShownLaunch& /*live*/, const ShownLaunch* pinned,
                             Rect box) {
  if (tab == AccessTab::Compare && pinned == nullptr) {
    placeholder(ui, box, "Pin this run, then change the launch, the kernel or the device.");
  }
  return {};
}

}  // namespace warpglass
