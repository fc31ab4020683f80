#include "app/views/tree/side_pictures.hpp"

namespace warpglass {

bool SidePictures::has_data(const Session&, const LaunchResult&) {
  return true;
}

void SidePictures::draw_data(Ui& ui, const Session&, const LaunchResult&, TreeCursor&, Rect box) {
  placeholder(ui, box, "This kernel has no picture of its data.");
}

Explanation SidePictures::draw_three_ways(Ui& ui, Session& session, Rect box) {
  return three_ways_.draw(ui, session, box);
}

}  // namespace warpglass
