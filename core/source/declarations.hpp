#pragma once

#include "core/source/tokenizer.hpp"

namespace warpglass {

enum class DeclarationKind : std::uint8_t { Function, Variable, Type, UsingNamespace };

/// One declaration in a namespace or a class, understood just well enough to keep it or blank it.
struct Declaration {
  DeclarationKind kind = DeclarationKind::Variable;
  Tokens tokens;
  std::string scope;                    ///< "outer::inner::"
  std::vector<std::string_view> names;  ///< What it declares; "operator" for any operator.
  Tokens template_parameters;           ///< Between the angle brackets.
  bool is_template = false;
  Tokens head;  ///< Its specifiers and type: what precedes a function's parameters, a body or an initialiser.
  Tokens parameters;  ///< A function's, between the brackets.
  Tokens body;        ///< A function's or a type's, with the braces.
  std::vector<Declaration> members;
};

/// `tokens` holds no directives, and must outlive the result. Namespaces and extern "C" blocks are opened up.
std::vector<Declaration> split_declarations(Tokens tokens);

/// The name that one parameter declares, or nothing if it has only a type.
std::string_view declared_name(Tokens parameter);

}  // namespace warpglass
