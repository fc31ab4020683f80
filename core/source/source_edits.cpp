#include "core/source/source_edits.hpp"

#include <algorithm>

namespace warpglass {

void SourceEdits::replace(std::string_view part, std::string replacement) {
  edits_.push_back({.part = part, .replacement = std::move(replacement)});
}

void SourceEdits::blank(Tokens tokens) {
  for (const Token& token : tokens) {
    replace(token.text, " ");
    blanked_.insert(token.text.data());
  }
}

SourceFile SourceEdits::apply_to(const SourceFile& file) const {
  const std::string_view text = file.text;
  std::vector<const Edit*> edits;
  for (const Edit& edit : edits_) {
    const char* start = edit.part.data();
    if (!std::less{}(start, text.begin()) && !std::less{}(text.end(), start)) edits.push_back(&edit);
  }
  std::ranges::stable_sort(
      edits, {}, [](const Edit* edit) { return std::pair(edit->part.data(), !edit->part.empty()); });

  SourceFile edited{.name = file.name};
  const char* copied = text.begin();
  for (const Edit* edit : edits) {
    if (edit->part.begin() < copied) continue;
    edited.text.append(copied, edit->part.begin()).append(edit->replacement);
    edited.text.append(static_cast<std::size_t>(std::ranges::count(edit->part, '\n')), '\n');
    copied = edit->part.end();
  }
  edited.text.append(copied, text.end());
  return edited;
}

ProgramSource SourceEdits::apply() const {
  ProgramSource source{.main = apply_to(*scanned_.files().front().source)};
  for (std::size_t i = 1; i < scanned_.files().size(); ++i)
    source.headers.push_back(apply_to(*scanned_.files()[i].source));
  return source;
}

}  // namespace warpglass
