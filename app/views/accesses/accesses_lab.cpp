#include "app/views/accesses/accesses_lab.hpp"

#include "app/widgets/code_view.hpp"

namespace warpglass {

void AccessesLab::draw(Ui& ui, Session& session, Rect area) {
  LabLayout cards = lab_cards(ui, area);
  std::optional<ShownLaunch>& shown = session.shown();
  if (!shown || !shown->result->trace.accesses) {
    placeholder(ui, cards.picture, "This launch has no access log.");
    return;
  }
  code_view(ui, "source", cards.controls, shown->result->trace.request.source.main.text);
  Rect row = cards.picture.cut_top(ui.em(kControlHeight), ui.em(0.25F));
  std::optional<ShownLaunch>& pinned = session.pinned();
  if (button_at_right(ui, "pin", row, pinned ? "Unpin" : "Pin")) pinned = pinned ? std::nullopt : shown;
  const std::vector<Option> tabs = access_tab_options();
  for (std::size_t i = 0; i < tabs.size(); ++i) {
    const auto tab = static_cast<AccessTab>(i);
    if (button_at_left(ui, "tab." + tabs[i].key, row, tabs[i].label,
                       tab == tab_ ? ButtonLook::Chosen : ButtonLook::Plain))
      tab_ = tab;
  }
  // The room of the stepping controls and of the line that says what the figures cover.
  cards.picture.cut_bottom(ui.em(kControlHeight + 1.4F));
  const bool comparable = pinned && pinned->result->trace.accesses;
  const Explanation explanation =
      pictures_.draw(ui, tab_, *shown, comparable ? &*pinned : nullptr, cards.picture);
  const Rect heading = cards.explanation.cut_top(ui.em(kControlHeight), ui.em(0.1F));
  draw_explanation(ui, heading, cards.explanation, explanation);
}

}  // namespace warpglass
