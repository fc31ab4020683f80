#pragma once

#include "core/source/scanned_source.hpp"

namespace warpglass {

/// Changes to a scanned program that leave every line's number as it was.
class SourceEdits {
 public:
  explicit SourceEdits(const ScannedSource& scanned) : scanned_(scanned) {}

  /// `part` points into one of the files. `replacement` holds no line break. Of two that overlap, the first
  /// wins.
  void replace(std::string_view part, std::string replacement);
  void insert_after(const Token& token, std::string text) {
    replace(token.text.substr(token.text.size()), std::move(text));
  }
  /// Directives among the tokens stay, so that conditionals remain balanced.
  void blank(Tokens tokens);

  bool is_blanked(const Token& token) const { return blanked_.contains(token.text.data()); }

  ProgramSource apply() const;

 private:
  struct Edit {
    std::string_view part;
    std::string replacement;
  };
  SourceFile apply_to(const SourceFile& file) const;

  const ScannedSource& scanned_;
  std::vector<Edit> edits_;
  std::set<const char*> blanked_;
};

}  // namespace warpglass
