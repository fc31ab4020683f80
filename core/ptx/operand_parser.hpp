#pragma once

#include "core/ptx/lexer.hpp"
#include "core/ptx/module.hpp"

namespace warpglass::ptx {

/// How deep brackets and scopes may nest.
inline constexpr int kMaxNesting = 64;

/// A whole number from 0 to `most`.
std::uint64_t parse_whole_number(Lexer& lexer, std::uint64_t most);
Operand parse_operand(Lexer& lexer, int depth = 0);
/// From the state space to the end of the initialiser, with every name that the declaration lists.
std::vector<Variable> parse_declaration(Lexer& lexer, bool lists_names);

}  // namespace warpglass::ptx
