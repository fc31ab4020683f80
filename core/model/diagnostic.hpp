#pragma once

#include <cstdint>
#include <string>

namespace warpglass {

inline constexpr std::uint64_t kMaxSourceBytes = std::uint64_t{1} << 20U;

/// One message from a compiler.
struct Diagnostic {
  bool is_error = true;
  std::uint32_t line = 0;  ///< In the main file, from 1. 0 if it concerns no line of that file.
  std::string message;

  bool operator==(const Diagnostic&) const = default;
};

}  // namespace warpglass
