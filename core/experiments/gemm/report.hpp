#pragma once

#include "core/backends/common/device_bench.hpp"
#include "core/experiments/timing.hpp"

namespace warpglass {

constexpr std::string_view precision_name(Precision precision) {
  return precision == Precision::Fp32 ? "fp32" : "bf16";
}

constexpr std::uint64_t element_bytes(Precision precision) {
  return precision == Precision::Fp32 ? 4 : 2;
}

constexpr double multiply_adds(GemmShape shape) {
  return static_cast<double>(shape.m) * shape.n * shape.k;
}

/// C in coarse cells, a string to a row of them.
using ErrorMap = std::vector<std::string>;
inline constexpr char kRightCell = '.';
inline constexpr char kWrongCell = 'x';
inline constexpr char kNanCell = 'N';  ///< Holds a NaN or an infinity, or was never written.

enum class RungState : std::uint8_t { Waiting, Verified, Failed, Skipped };

struct RungResult {
  std::string kernel;
  Precision precision = Precision::Fp32;
  bool is_reference = false;
  bool on_host = false;  ///< Runs on the host's CPU whatever the device, and is timed by its clock.
  RungState state = RungState::Waiting;
  std::string reason;  ///< Why it failed or was skipped.
  ErrorMap error_map;
  std::vector<double> samples_ms;  ///< In the order taken, and only of a verified rung.
  /// What held the clocks down while its precision was timed. Nothing if the device does not say.
  std::optional<std::set<std::string>> throttling;
};

struct GemmReport {
  Provenance provenance = Provenance::Measured;
  std::string device_name;
  std::string driver;
  GemmShape shape;
  std::string checked;             ///< How the outputs are verified at this size.
  std::vector<std::string> notes;  ///< What this device's ladder lacks, and why.
  std::vector<RungResult> results;
};

inline std::optional<Timing> timing_of(const RungResult& result) {
  return result.samples_ms.empty() ? std::nullopt : std::optional(summarise_times(result.samples_ms));
}

constexpr double gflops(GemmShape shape, double ms) {
  return 2 * multiply_adds(shape) / (ms * 1e6);
}

/// Its speed over that of the library at the same precision, if both were timed.
inline std::optional<double> share_of_reference(const GemmReport& report, const RungResult& result) {
  for (const RungResult& other : report.results) {
    if (!other.is_reference || other.precision != result.precision) continue;
    const auto reference = timing_of(other);
    const auto own = timing_of(result);
    if (reference && own) return reference->median_ms / own->median_ms;
  }
  return {};
}

}  // namespace warpglass
