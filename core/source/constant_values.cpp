#include "core/source/constant_values.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>

namespace warpglass {
namespace {

using Constant = ConstantValues::Constant;

std::optional<Constant> literal_value(std::string_view text) {
  std::string digits(text);
  std::erase(digits, '\'');
  const bool hexadecimal = digits.starts_with("0x") || digits.starts_with("0X");
  if (!hexadecimal && digits.find_first_of(".eE") != std::string::npos)
    return Constant{.value = std::strtod(digits.c_str(), nullptr), .is_whole = false};
  return Constant{.value = static_cast<double>(std::strtoull(digits.c_str(), nullptr, 0))};
}

/// Whether `type` names an arithmetic type, and if so whether a whole one.
std::optional<bool> wholeness_of(Tokens type) {
  if (type.size() != 1 && !mentions(type, "unsigned")) return {};
  if (mentions(type, "float") || mentions(type, "double")) return false;
  if (mentions(type, "int") || mentions(type, "unsigned") || mentions(type, "size_t") ||
      mentions(type, "long"))
    return true;
  return {};
}

/// Whether these tokens change the variable before them, as in "n *= 4" and "n++".
bool modifies(Tokens after) {
  const std::string symbols = spelled(after.first(std::min<std::size_t>(after.size(), 3)));
  constexpr std::array kOperators{"+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<=", ">>=", "++", "--"};
  return std::ranges::any_of(kOperators, [&](std::string_view each) { return symbols.starts_with(each); });
}

Constant converted(Constant number, bool whole) {
  return {.value = whole ? std::trunc(number.value) : number.value, .is_whole = whole};
}

std::optional<Constant> applied(char operation, Constant left, Constant right) {
  const bool whole = left.is_whole && right.is_whole;
  if ((operation == '/' || operation == '%') && right.value == 0) return {};
  switch (operation) {
    case '+': return Constant{left.value + right.value, whole};
    case '-': return Constant{left.value - right.value, whole};
    case '*': return Constant{left.value * right.value, whole};
    case '/': return converted({left.value / right.value}, whole);
    case '%': return Constant{std::fmod(left.value, right.value), whole};
    case '<': return Constant{left.value * std::exp2(right.value)};
    default: return Constant{std::floor(left.value / std::exp2(right.value))};
  }
}

}  // namespace

class ConstantValues::Parser {
 public:
  Parser(ConstantValues& values, Tokens tokens) : values_(values), rest_(tokens) {}

  std::optional<Constant> whole_expression() {
    const auto result = binary(0);
    if (!rest_.empty() || !result || !std::isfinite(result->value)) return {};
    return Constant{result->value, result->is_whole};
  }

 private:
  std::optional<Constant> binary(std::size_t level) {
    constexpr std::array<std::string_view, 3> kLevels{"<>", "+-", "*/%"};
    if (level == kLevels.size()) return operand();
    auto left = binary(level + 1);
    while (left && !rest_.empty() && rest_[0].kind == TokenKind::Symbol &&
           kLevels.at(level).find(rest_[0].text) != std::string_view::npos) {
      const char operation = rest_[0].text.front();
      if (level == 0 && (rest_.size() < 2 || rest_[1] != rest_[0].text)) return {};
      rest_ = rest_.subspan(level == 0 ? 2 : 1);
      const auto right = binary(level + 1);
      if (!right) return {};
      left = applied(operation, *left, *right);
    }
    return left;
  }

  Tokens take_brackets() {
    const Tokens inside = inside_brackets(rest_, 0);
    rest_ = rest_.subspan(skip_brackets(rest_, 0));
    return inside;
  }

  std::optional<Constant> operand() {
    if (rest_.empty() || --values_.steps_left_ < 0) return {};
    if (rest_[0] == "(") {
      const Tokens inside = take_brackets();
      const auto cast = wholeness_of(inside);
      const auto value = cast ? operand() : values_.number(inside);
      if (!value) return {};
      return cast ? converted(*value, *cast) : *value;
    }
    const Tokens first = rest_.first(1);
    rest_ = rest_.subspan(1);
    if (first[0].kind == TokenKind::Number) return literal_value(first[0].text);
    if (first[0] == "true" || first[0] == "false") return Constant{.value = first[0] == "true" ? 1.0 : 0.0};
    if (first[0] == "-") {
      const auto value = operand();
      if (!value) return {};
      return applied('-', {}, *value);
    }
    if (!rest_.empty() && rest_[0] == "(") return call(first);
    if (rest_.size() > 1 && rest_[0] == ".") return member(first);
    const auto definition = values_.definition_of(first[0].text);
    if (!definition) return {};
    return values_.number(*definition);
  }

  std::optional<Constant> member(Tokens variable) {
    const std::string_view axis = rest_[1].text;
    rest_ = rest_.subspan(2);
    const auto extent = values_.extent(variable);
    if (!extent || (axis != "x" && axis != "y" && axis != "z")) return {};
    return Constant{.value = static_cast<double>((*extent)[static_cast<Axis>(axis.front() - 'x')])};
  }

  std::optional<Constant> call(Tokens name) {
    const Tokens inside = take_brackets();
    if (name[0] == "sizeof") {
      if (inside.size() != 1 || !wholeness_of(inside)) return {};
      return Constant{.value =
                          inside[0] == "double" || inside[0] == "long" || inside[0] == "size_t" ? 8.0 : 4.0};
    }
    const auto value = values_.number(inside);
    if (!value) return {};
    if (const auto cast = wholeness_of(name)) return converted(*value, *cast);
    if (name[0] == "ceil" || name[0] == "ceilf")
      return Constant{.value = std::ceil(value->value), .is_whole = false};
    return {};
  }

  ConstantValues& values_;
  Tokens rest_;
};

std::optional<Tokens> ConstantValues::definition_of(std::string_view name) const {
  if (const auto macro = scanned_.macros().find(name); macro != scanned_.macros().end()) {
    return macro->second.takes_arguments ? std::nullopt : std::optional<Tokens>(macro->second.body);
  }
  for (std::size_t at = before_.size(); at-- > 1;) {
    if (before_[at] != name || at + 2 >= before_.size() || before_[at - 1] == ".") continue;
    const Tokens after = before_.subspan(at + 1);
    const bool follows_type = before_[at - 1].kind == TokenKind::Word && before_[at - 1] != "return";
    if (modifies(after)) return {};
    if (after[0] == "=" && after[1] != "=") {
      const auto end = std::ranges::find(after, std::string_view(";"), &Token::text);
      const auto declarators = split_at_commas(Tokens(after.begin() + 1, end), false);
      return declarators.empty() ? std::nullopt : std::optional(declarators.front());
    }
    if ((after[0] == "(" || after[0] == "{") && (follows_type || before_[at - 1] == ","))
      return after.first(skip_brackets(after, 0));
    // A parameter, or a variable that is set in some other way.
    if (follows_type && (after[0] == "," || after[0] == ")" || after[0] == ";")) return {};
  }
  return {};
}

std::optional<Constant> ConstantValues::number(Tokens expression) {
  return Parser(*this, expression).whole_expression();
}

std::optional<Dim3> ConstantValues::extent_of_parts(Tokens parts) {
  const std::vector<Tokens> sides = split_at_commas(parts, false);
  if (sides.empty() || sides.size() > kAxes.size()) return {};
  Dim3 result;
  for (std::size_t i = 0; i < sides.size(); ++i) {
    const auto side = number(sides[i]);
    if (!side || side->value < 1 || side->value > UINT32_MAX) return {};
    result[kAxes.at(i)] = static_cast<std::uint32_t>(side->value);
  }
  return result;
}

std::optional<Dim3> ConstantValues::extent(Tokens expression) {
  if (expression.empty() || --steps_left_ < 0) return {};
  if (expression.size() == 1 && expression[0].kind == TokenKind::Word) {
    const auto definition = definition_of(expression[0].text);
    return definition ? extent(*definition) : std::nullopt;
  }
  const Tokens list = expression.subspan(expression[0] == "dim3" ? 1 : 0);
  const bool bracketed = (list[0] == "(" || list[0] == "{") && skip_brackets(list, 0) == list.size();
  return extent_of_parts(bracketed ? inside_brackets(list, 0) : expression);
}

}  // namespace warpglass
