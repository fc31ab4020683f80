#include "core/source/opencl_translation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "core/model/embedded_file.hpp"

namespace warpglass {

std::span<const EmbeddedFile> embedded_preludes();

namespace {

constexpr auto kOpenClScalars = std::to_array<std::string_view>(
    {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float", "double"});

/// The CUDA for an OpenCL type's name: "cl::Vector<float, 4>" for "float4".
std::optional<std::string> translated_type(std::string_view name) {
  const auto digits = std::min(name.find_first_of("123456789"), name.size());
  const std::string_view scalar = name.substr(0, digits);
  const std::string_view width = name.substr(digits);
  if (std::ranges::count(kOpenClScalars, scalar) == 0) return {};
  if (width.empty()) return std::string(scalar);
  if (width != "2" && width != "3" && width != "4" && width != "8" && width != "16") return {};
  return fmt::format("cl::{}", name);
}

bool is_qualifier(const Token& token, std::string_view word) {
  return token == word || (token.text.starts_with("__") && token.text.substr(2) == word);
}

/// Whether the declaration that starts at `tokens` is of a pointer, and not of memory itself.
bool declares_pointer(Tokens tokens) {
  const auto end =
      std::ranges::find_if(tokens, [](const Token& token) { return token.kind == TokenKind::Symbol; });
  return end != tokens.end() && *end == "*";
}

std::optional<std::string> translated_function(std::string_view name) {
  for (const std::string_view prefix : {"convert_", "as_"}) {
    if (!name.starts_with(prefix)) continue;
    std::string_view type = name.substr(prefix.size());
    const bool saturates = prefix == "convert_" && type.ends_with("_sat");
    if (saturates) type.remove_suffix(4);
    if (const auto target = translated_type(type))
      return fmt::format("cl::{}{}<{}>", prefix, saturates ? "saturated" : "type", *target);
  }
  return {};
}

void translate_token(const ScannedSource& scanned, Tokens tokens, std::size_t at, SourceEdits& edits) {
  const Token& token = tokens[at];
  const Tokens rest = tokens.subspan(at + 1);
  if (token == "(" && rest.size() > 2 && rest[1] == ")" && rest[2] == "(") {
    // A vector literal, (float4)(a, b, c, d), would be a cast of d in C++.
    if (const auto type = translated_type(rest[0].text); type && type->starts_with("cl::")) {
      edits.replace(token.text, "");
      edits.replace(rest[1].text, "");
    }
  }
  if (token.kind != TokenKind::Word || scanned.macros().contains(token.text)) return;
  if (is_qualifier(token, "kernel")) {
    edits.replace(token.text, "__global__");
  } else if (is_qualifier(token, "global") || is_qualifier(token, "private")) {
    edits.replace(token.text, "");
  } else if (is_qualifier(token, "local")) {
    edits.replace(token.text, declares_pointer(rest) ? "" : "__shared__");
  } else if (is_qualifier(token, "constant")) {
    edits.replace(token.text, (!rest.empty() && rest[0] == "const") || (at > 0 && tokens[at - 1] == "const")
                                  ? ""
                                  : "const");
  } else if (token == "restrict") {
    edits.replace(token.text, "__restrict__");
  } else if (token == "__attribute__" && !rest.empty() && rest[0] == "(") {
    const Tokens attribute = tokens.subspan(at, 1 + skip_brackets(rest, 0));
    if (!mentions(attribute, "aligned") && !mentions(attribute, "packed")) edits.blank(attribute);
  } else if (const auto type = translated_type(token.text)) {
    edits.replace(token.text, *type);
  } else if (const auto function = translated_function(token.text)) {
    edits.replace(token.text, *function);
  }
}

/// "__local float* tile" becomes "cl::Local<float> tile_offset", and the body starts by making `tile` of it.
void translate_local_parameters(const Declaration& kernel, SourceEdits& edits, bool bodies) {
  for (const Tokens parameter : split_at_commas(kernel.parameters, false)) {
    if (std::ranges::none_of(parameter, [](const Token& token) { return is_qualifier(token, "local"); }))
      continue;
    const std::string_view name = declared_name(parameter);
    std::string type;
    for (const Token& token : parameter) {
      if (token == "*" || token == name) break;
      if (!is_qualifier(token, "local"))
        type += translated_type(token.text).value_or(std::string(token.text)) + " ";
    }
    edits.replace(parameter.front().text, fmt::format("{}<{}> {}_offset", kLocalPointerType, type, name));
    edits.blank(parameter.subspan(1));
    if (bodies && !kernel.body.empty())
      edits.insert_after(kernel.body.front(), fmt::format("{0}* {1} = {1}_offset.pointer();", type, name));
  }
}

}  // namespace

void translate_opencl(const ScannedSource& scanned, SourceEdits& edits, bool bodies) {
  for (const ScannedFile& file : scanned.files()) {
    for (const Declaration& declaration : file.declarations) {
      if (scanned.is_kernel(declaration)) translate_local_parameters(declaration, edits, bodies);
      if (bodies) continue;
      if (declaration.kind == DeclarationKind::Function && scanned.is_kernel(declaration) &&
          declaration.body.size() >= 2) {
        edits.blank(declaration.body.subspan(1, declaration.body.size() - 2));
      } else if (declaration.kind != DeclarationKind::Type) {
        edits.blank(declaration.tokens);
      }
    }
    for (std::size_t at = 0; at < file.code.size(); ++at) translate_token(scanned, file.code, at, edits);
    for (const Token& directive : file.directives) {
      if (spelled(tokenize_directive(directive)).starts_with("pragma OPENCL"))
        edits.replace(directive.text, "");
    }
  }
  for (const auto& [name, macro] : scanned.macros()) {
    for (std::size_t at = 0; at < macro.body.size(); ++at) translate_token(scanned, macro.body, at, edits);
  }
}

std::string_view opencl_prelude() {
  return embedded_content(embedded_preludes(), "opencl_on_cuda.cuh");
}

}  // namespace warpglass
