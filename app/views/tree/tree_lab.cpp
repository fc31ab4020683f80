#include "app/views/tree/tree_lab.hpp"

namespace warpglass {

std::vector<Option> tree_tab_options() {
  return {{"launch-tree", "Tree"}, {"three-ways", "Three ways"}};
}

void TreeLab::draw(Ui& ui, Session& session, Rect area) {
  LabLayout cards = lab_cards(ui, area);
  Rect row = cards.picture.cut_top(ui.em(kControlHeight), ui.em(0.25F));
  const std::vector<Option> tabs = tree_tab_options();
  for (std::size_t i = 0; i < tabs.size(); ++i) {
    const auto tab = static_cast<TreeTab>(i);
    if (button_at_left(ui, "tab." + tabs[i].key, row, tabs[i].label,
                       tab == tab_ ? ButtonLook::Chosen : ButtonLook::Plain))
      show(tab);
  }
  Explanation explanation;
  if (tab_ == TreeTab::ThreeWays) {
    explanation = side_.draw_three_ways(ui, session, cards.picture);
  } else if (const auto& shown = session.shown(); shown && shown->result->trace.tree) {
    side_.draw_data(ui, session, *shown->result, cursor_, cards.picture.cut_right(ui.em(14)));
  }
  const Rect heading = cards.explanation.cut_top(ui.em(kControlHeight), ui.em(0.1F));
  draw_explanation(ui, heading, cards.explanation, explanation);
}

}  // namespace warpglass
