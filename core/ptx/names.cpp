#include "core/ptx/names.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>
#include <utility>

namespace warpglass::ptx {

std::string source_name(const std::string& symbol) {
  if (!symbol.starts_with("_Z")) return symbol;
  const std::unique_ptr<char, void (*)(void*)> demangled(
      abi::__cxa_demangle(symbol.c_str(), nullptr, nullptr, nullptr), std::free);
  if (!demangled) return symbol;
  // The last word outside all brackets.
  std::string name;
  int depth = 0;
  bool starts_word = false;
  for (const char c : std::string_view(demangled.get())) {
    if (c == '(' || c == '<') {
      ++depth;
    } else if (c == ')' || c == '>') {
      --depth;
    } else if (depth == 0 && (c == ':' || c == ' ')) {
      starts_word = true;
    } else if (depth == 0) {
      if (std::exchange(starts_word, false)) name.clear();
      name += c;
    }
  }
  return name.empty() || name == "const" ? demangled.get() : name;
}

}  // namespace warpglass::ptx
