#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace warpglass {

enum class FindingKind : std::uint8_t {
  InvalidLaunch,
  Timeout,
  OutOfBounds,
  Misaligned,
  DivergentBarrier,
  AssertionFailed,
  StackOverflow,
  DeviceFault,
  OutputTruncated,
  Sampled
};
enum class Severity : std::uint8_t { Error, Warning, Note };

struct Finding {
  FindingKind kind = FindingKind::InvalidLaunch;
  Severity severity = Severity::Error;
  std::optional<std::uint32_t> line;
  std::string message;

  bool operator==(const Finding&) const = default;
};

}  // namespace warpglass
