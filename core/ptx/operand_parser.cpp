#include "core/ptx/operand_parser.hpp"

#include <algorithm>
#include <bit>
#include <charconv>

namespace warpglass::ptx {
namespace {

constexpr std::uint64_t kMaxElements = std::uint64_t{1} << 40U;

template <typename Number, typename Style>
Number read_digits(const Lexer& lexer, std::string_view digits, Style style) {
  Number value{};
  const char* first = std::to_address(digits.begin());
  const char* last = std::to_address(digits.end());
  const auto [end, problem] = std::from_chars(first, last, value, style);
  if (problem != std::errc{} || end != last) lexer.expected("a number");
  return value;
}

Operand read_number(const Lexer& lexer) {
  if (!lexer.at(TokenKind::Number)) lexer.expected("a number");
  std::string_view text = lexer.peek().text;
  const char prefix = text.size() > 2 && text[0] == '0' ? static_cast<char>(text[1] | ' ') : '\0';
  if (prefix == 'f' || prefix == 'd') {
    if (text.size() != (prefix == 'f' ? 10U : 18U)) lexer.expected("a number");
    return {.kind = prefix == 'f' ? Operand::Kind::Float32 : Operand::Kind::Float64,
            .bits = read_digits<std::uint64_t>(lexer, text.substr(2), 16)};
  }
  if (prefix != 'x' && text.find_first_of(".eE") != std::string_view::npos) {
    return {
        .kind = Operand::Kind::Float64,
        .bits = std::bit_cast<std::uint64_t>(read_digits<double>(lexer, text, std::chars_format::general))};
  }
  if (text.ends_with('U')) text.remove_suffix(1);
  if (prefix == 'x' || prefix == 'b') {
    return {.bits = read_digits<std::uint64_t>(lexer, text.substr(2), prefix == 'x' ? 16 : 2)};
  }
  return {.bits = read_digits<std::uint64_t>(lexer, text, text[0] == '0' ? 8 : 10)};
}

Operand parse_signed_number(Lexer& lexer) {
  const bool negative = lexer.accept('-');
  Operand number = read_number(lexer);
  lexer.take();
  if (!negative) return number;
  if (number.kind == Operand::Kind::Integer) {
    number.bits = 0 - number.bits;
  } else {
    number.bits ^= std::uint64_t{1} << (number.kind == Operand::Kind::Float32 ? 31U : 63U);
  }
  return number;
}

std::uint64_t parse_offset(Lexer& lexer) {
  std::uint64_t offset = 0;
  while (lexer.accept('+') || lexer.at('-')) {
    const Operand term = parse_signed_number(lexer);
    if (term.kind != Operand::Kind::Integer) lexer.fail("an offset must be a whole number");
    offset += term.bits;
  }
  return offset;
}

Operand parse_group(Lexer& lexer, Operand::Kind kind, char closing, int depth) {
  Operand group{.kind = kind};
  if (kind == Operand::Kind::List && lexer.accept(closing)) return group;
  do {
    group.items.push_back(parse_operand(lexer, depth + 1));
  } while (lexer.accept(','));
  lexer.expect(closing);
  return group;
}

Operand parse_single_operand(Lexer& lexer, int depth) {
  if (lexer.accept('[')) return parse_group(lexer, Operand::Kind::Address, ']', depth);
  if (lexer.accept('{')) return parse_group(lexer, Operand::Kind::Vector, '}', depth);
  if (lexer.accept('(')) return parse_group(lexer, Operand::Kind::List, ')', depth);
  if (lexer.at('-') || lexer.at(TokenKind::Number)) {
    Operand number = parse_signed_number(lexer);
    if (number.kind == Operand::Kind::Integer) number.bits += parse_offset(lexer);
    return number;
  }
  Operand named{.kind = Operand::Kind::Name, .inverted = lexer.accept('!')};
  named.name = lexer.expect(TokenKind::Name, "an operand");
  while (lexer.at(TokenKind::Directive)) named.name.append(".").append(lexer.take().text);
  named.bits = parse_offset(lexer);
  return named;
}

InitialValue parse_initial_address(Lexer& lexer) {
  InitialValue initial{.value = {.kind = Operand::Kind::Name}};
  initial.value.name = lexer.expect(TokenKind::Name, "an initial value");
  if (initial.value.name == "generic" && lexer.accept('(')) {
    initial.generic = true;
    initial.value.name = lexer.expect(TokenKind::Name, "a variable");
    lexer.expect(')');
  }
  initial.value.bits = parse_offset(lexer);
  return initial;
}

void parse_initialiser(Lexer& lexer, std::vector<InitialValue>& values, int depth) {
  if (depth > kMaxNesting) lexer.fail("braces nest too deeply");
  if (lexer.accept('{')) {
    do {
      parse_initialiser(lexer, values, depth + 1);
    } while (lexer.accept(','));
    lexer.expect('}');
  } else if (lexer.at(TokenKind::Name)) {
    values.push_back(parse_initial_address(lexer));
  } else if (Operand number = parse_signed_number(lexer); lexer.accept('(')) {
    values.push_back(parse_initial_address(lexer));
    values.back().byte = static_cast<std::uint8_t>(std::countr_zero(number.bits) / 8 % 8);
    lexer.expect(')');
  } else {
    values.push_back({.value = std::move(number)});
  }
}

Variable parse_qualifiers(Lexer& lexer) {
  const auto space = lexer.at(TokenKind::Directive) ? space_named(lexer.peek().text) : std::nullopt;
  if (!space) lexer.expected("a declaration");
  lexer.take();
  Variable variable{.space = *space};
  std::optional<Type> type;
  bool describes_pointee = false;
  while (lexer.at(TokenKind::Directive)) {
    const std::string_view word = lexer.peek().text;
    if (lexer.accept_directive("align")) {
      const auto alignment = static_cast<std::uint32_t>(parse_whole_number(lexer, 1U << 16U));
      if (!std::has_single_bit(alignment)) lexer.fail("an alignment must be a power of two");
      if (!describes_pointee) variable.alignment = alignment;
    } else if (lexer.accept_directive("attribute")) {
      lexer.skip_past(')');
    } else if (lexer.accept_directive("v2") || lexer.accept_directive("v4")) {
      variable.elements = word == "v2" ? 2 : 4;
    } else if (word == "ptr" || (describes_pointee && space_named(word))) {
      describes_pointee = true;
      lexer.take();
    } else {
      type = type_named(word);
      if (!type) lexer.expected("a type");
      lexer.take();
    }
  }
  if (!type) lexer.expected("a type");
  variable.type = *type;
  variable.alignment = std::max(variable.alignment, static_cast<std::uint32_t>(variable.bytes()));
  return variable;
}

Variable parse_declarator(Lexer& lexer, Variable variable) {
  variable.name = lexer.expect(TokenKind::Name, "a name");
  if (lexer.accept('<')) {
    variable.series = static_cast<std::uint32_t>(parse_whole_number(lexer, UINT32_MAX));
    lexer.expect('>');
  }
  while (lexer.accept('[')) {
    const std::uint64_t most = kMaxElements / std::max<std::uint64_t>(variable.elements, 1);
    variable.elements *= lexer.at(']') ? 0 : parse_whole_number(lexer, most);
    lexer.expect(']');
  }
  if (lexer.accept('=')) {
    parse_initialiser(lexer, variable.initial, 0);
    if (variable.elements == 0) variable.elements = variable.initial.size();
    if (variable.initial.size() > variable.elements) lexer.fail("there are more values than elements");
  }
  return variable;
}

}  // namespace

std::uint64_t parse_whole_number(Lexer& lexer, std::uint64_t most) {
  const Operand number = read_number(lexer);
  if (number.kind != Operand::Kind::Integer || number.bits > most) {
    lexer.expected("a whole number up to " + std::to_string(most));
  }
  lexer.take();
  return number.bits;
}

Operand parse_operand(Lexer& lexer, int depth) {
  if (depth > kMaxNesting) lexer.fail("brackets nest too deeply");
  Operand first = parse_single_operand(lexer, depth);
  if (!lexer.accept('|')) return first;
  Operand pair{.kind = Operand::Kind::Pair};
  pair.items.push_back(std::move(first));
  pair.items.push_back(parse_single_operand(lexer, depth));
  return pair;
}

std::vector<Variable> parse_declaration(Lexer& lexer, bool lists_names) {
  const Variable common = parse_qualifiers(lexer);
  std::vector<Variable> variables;
  do {
    variables.push_back(parse_declarator(lexer, common));
  } while (lists_names && lexer.accept(','));
  return variables;
}

}  // namespace warpglass::ptx
