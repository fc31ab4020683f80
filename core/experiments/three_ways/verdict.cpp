#include "core/experiments/three_ways/verdict.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/model/text.hpp"

namespace warpglass {
namespace {

double log_ratio_to_flat(const SizeResult& size, Way way) {
  return std::log(size.ways[way].time->median_ms / size.ways[Way::Flat].time->median_ms);
}

bool is_slower(const Timing& time, const Timing& other) {
  return !are_level(time, other) && time.median_ms > other.median_ms;
}

std::string compared(const Timing& time, const Timing& other, std::string_view name) {
  if (are_level(time, other)) return fmt::format("is level with {}", name);
  const double ratio = std::max(time.median_ms / other.median_ms, other.median_ms / time.median_ms);
  const std::string factor = fmt::format("{:.{}f}×", ratio, ratio < 1.095 ? 2 : 1);
  return is_slower(time, other) ? fmt::format("takes {} as long as {}", factor, name)
                                : fmt::format("is {} as fast as {}", factor, name);
}

}  // namespace

std::vector<std::uint32_t> limits_of(const ThreeWaysReport& report) {
  std::vector<std::uint32_t> limits;
  for (const SizeResult& size : report.sizes) {
    if (limits.empty() || limits.back() != size.work.iteration_limit)
      limits.push_back(size.work.iteration_limit);
  }
  return limits;
}

std::span<const SizeResult> series_of(const ThreeWaysReport& report, std::uint32_t iteration_limit) {
  return std::ranges::equal_range(report.sizes, iteration_limit, {},
                                  [](const SizeResult& size) { return size.work.iteration_limit; });
}

std::optional<Crossover> crossover_of(std::span<const SizeResult> series, Way way) {
  std::size_t first = series.size();
  while (first > 0 && log_ratio_to_flat(series[first - 1], way) < 0) --first;
  if (first == 0 || first == series.size()) return {};
  const SizeResult& before = series[first - 1];
  const SizeResult& after = series[first];
  const double behind = log_ratio_to_flat(before, way);
  const double along = behind / (behind - log_ratio_to_flat(after, way));
  const auto between = [&](double from, double to) { return from * std::pow(to / from, along); };
  return Crossover{.side = between(before.work.side, after.work.side),
                   .ms = between(before.ways[way].time->median_ms, after.ways[way].time->median_ms),
                   .first_winning_side = after.work.side};
}

std::string verdict_at(const SizeResult& size) {
  const Timing& device = *size.ways[Way::Device].time;
  const Timing& host = *size.ways[Way::Host].time;
  const Timing& flat = *size.ways[Way::Flat].time;
  std::string_view outcome = "ties";
  if (is_slower(host, device) && is_slower(flat, device)) outcome = "wins";
  if (is_slower(device, host) || is_slower(device, flat)) outcome = "loses";
  return fmt::format("At {0} × {0}, dynamic parallelism {1}: it {2}, {3} {4}.", size.work.side, outcome,
                     compared(device, flat, "the flat grid"),
                     is_slower(device, flat) == is_slower(device, host) ? "and" : "but",
                     compared(device, host, "launching from the host"));
}

std::string crossover_text(std::span<const SizeResult> series) {
  if (const auto crossover = crossover_of(series, Way::Device))
    return fmt::format("Dynamic parallelism beats the flat grid from {0} × {0} up.",
                       crossover->first_winning_side);
  if (log_ratio_to_flat(series.back(), Way::Device) < 0)
    return "Dynamic parallelism beats the flat grid at every size measured.";
  return fmt::format(
      "The flat grid is still ahead of dynamic parallelism at {0} × {0}, the largest size measured.",
      series.back().work.side);
}

std::string agreement_text(const SizeResult& size) {
  if (size.differing_pixels == 0) return "All three images are identical.";
  return fmt::format(
      "The two subdivided images are identical, and differ from the flat grid's in {} of {} pixels.",
      grouped(size.differing_pixels), grouped(pixels_of(size.work)));
}

}  // namespace warpglass
