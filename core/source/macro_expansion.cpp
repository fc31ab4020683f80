#include "core/source/macro_expansion.hpp"

#include <algorithm>
#include <utility>

namespace warpglass {

std::vector<Token> expand_macro(const Macro& macro, const Declaration& use, std::deque<std::string>& texts) {
  constexpr std::size_t kMostTokens = 20'000;
  const Tokens definition = macro.body;
  const std::size_t body_start = skip_brackets(definition, 0);
  const std::vector<Tokens> parameters = split_at_commas(inside_brackets(definition, 0), false);
  const std::vector<Tokens> arguments = split_at_commas(use.parameters, false);

  std::vector<Token> expanded;
  int hashes = 0;
  for (const Token& token : definition.subspan(body_start)) {
    if (token == "#") {
      ++hashes;
      continue;
    }
    const auto position = static_cast<std::size_t>(
        std::ranges::find_if(parameters, [&](Tokens parameter) { return mentions(parameter, token.text); }) -
        parameters.begin());
    Tokens replacement =
        position < std::min(parameters.size(), arguments.size()) ? arguments[position] : Tokens(&token, 1);
    if (std::exchange(hashes, 0) == 2 && !expanded.empty() && !replacement.empty()) {
      expanded.back().text =
          texts.emplace_back(std::string(expanded.back().text).append(replacement.front().text));
      replacement = replacement.subspan(1);
    }
    expanded.insert(expanded.end(), replacement.begin(), replacement.end());
    if (expanded.size() > kMostTokens) break;
  }
  return expanded;
}

}  // namespace warpglass
