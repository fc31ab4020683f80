#pragma once

#include "app/views/devices_page.hpp"
#include "app/views/occupancy/occupancy_lab.hpp"
#include "app/views/threads/threads_lab.hpp"

namespace warpglass {

enum class Lab : std::uint8_t { Threads, Occupancy, Devices };

/// Everything inside the window: the top bar, the rail of labs, and the open lab.
class Workbench {
 public:
  /// Needs a `GuiContext` that outlives it.
  explicit Workbench(Session& session) : session_(session) {}

  /// Builds one frame, at ImGui's display size.
  void build_frame();

  void open(Lab lab) { lab_ = lab; }
  ThreadsLab& threads() { return threads_; }
  OccupancyLab& occupancy() { return occupancy_; }
  DevicesPage& devices() { return devices_; }
  const Ui& ui() const { return ui_; }

 private:
  void draw_top_bar(Rect bar);
  void draw_rail(Rect rail);

  Session& session_;
  Ui ui_;
  Lab lab_ = Lab::Threads;
  ThreadsLab threads_;
  OccupancyLab occupancy_;
  DevicesPage devices_;
};

}  // namespace warpglass
