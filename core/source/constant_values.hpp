#pragma once

#include "core/source/scanned_source.hpp"

namespace warpglass {

/// Works out expressions in host code that rest only on literals, macros and variables set from those.
/// It reads the nearest earlier definition of each name and runs nothing, so its values are suggestions.
class ConstantValues {
 public:
  struct Constant {
    double value = 0;
    bool is_whole = true;
  };

  /// `before` is the code ahead of the place where the expressions stand.
  ConstantValues(const ScannedSource& scanned, Tokens before) : scanned_(scanned), before_(before) {}

  std::optional<Constant> number(Tokens expression);
  /// A number or a dim3.
  std::optional<Dim3> extent(Tokens expression);

 private:
  class Parser;
  std::optional<Tokens> definition_of(std::string_view name) const;
  std::optional<Dim3> extent_of_parts(Tokens parts);

  const ScannedSource& scanned_;
  Tokens before_;
  /// Definitions can be circular, or double at each step.
  int steps_left_ = 400;
};

}  // namespace warpglass
