#include "tests/ui/soak/memory_trend.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <fstream>
#include <string>

namespace warpglass::test {

std::optional<double> resident_megabytes(int process) {
  std::ifstream status(fmt::format("/proc/{}/status", process));
  for (std::string word; status >> word;) {
    if (double kilobytes = 0; word == "VmRSS:" && status >> kilobytes) return kilobytes / 1024;
  }
  return {};
}

bool grows_steadily(std::span<const double> megabytes) {
  constexpr std::size_t kParts = 4;
  constexpr double kLeastRiseMegabytes = 4;
  const std::span<const double> judged = megabytes.subspan(megabytes.size() / 3);
  const std::size_t length = judged.size() / kParts;
  if (length == 0) return false;
  const auto floor_of = [&](std::size_t part) {
    return std::ranges::min(judged.subspan(part * length, length));
  };
  for (std::size_t part = 1; part < kParts; ++part) {
    if (floor_of(part) < floor_of(part - 1) + kLeastRiseMegabytes) return false;
  }
  return true;
}

}  // namespace warpglass::test
