#include "app/widgets/tab_order.hpp"

#include <cmath>
#include <utility>

namespace warpglass {

void sort_for_reading(std::vector<TabStop>& stops, std::span<const Rect> groups, float slack) {
  const auto group_of = [&](const TabStop& stop) {
    return std::ranges::find_if(groups, [&](Rect group) { return group.contains(stop.place.centre()); }) -
           groups.begin();
  };
  std::ranges::stable_sort(
      stops, {}, [&](const TabStop& stop) { return std::pair(group_of(stop), stop.place.centre().y); });
  for (auto first = stops.begin(); first != stops.end();) {
    const auto end = std::find_if(first + 1, stops.end(), [&](const TabStop& stop) {
      return group_of(stop) != group_of(*first) ||
             std::abs(stop.box.centre().y - first->box.centre().y) >= slack;
    });
    std::ranges::stable_sort(first, end, {}, [](const TabStop& stop) { return stop.box.left; });
    first = end;
  }
}

}  // namespace warpglass
