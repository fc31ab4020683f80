#pragma once

#include "app/views/accesses/picture_tabs.hpp"

namespace warpglass {

/// Arranges the kernel's source, one picture of its access log, and the sentence that explains it.
class AccessesLab {
 public:
  void draw(Ui& ui, Session& session, Rect area);
  void show(AccessTab tab) { tab_ = tab; }

 private:
  AccessTab tab_ = AccessTab::Elements;
  PictureTabs pictures_;
};

}  // namespace warpglass
