#include "app/views/accesses/pictures/request_text.hpp"

#include <fmt/ranges.h>

#include "core/model/text.hpp"

namespace warpglass {
namespace {

/// "Lane 9 loads in[18]"
std::string lane_clause(const ShownRequest& request) {
  const SelectedWarp& warp = request.warp;
  if (!has_lane(request.served, warp.lane)) return absence_text(request);
  const Site& site = request.access.site();
  const auto place = element_at(warp.trace(), warp.log, request.access.address(warp.lane));
  return fmt::format("Lane {} {} {}", warp.lane, access_verb(site.kind),
                     place ? element_name(*place, site.bytes) : counted(site.bytes, "byte"));
}

std::optional<std::string> stray_formula(const ShownRequest& request) {
  const SelectedWarp& warp = request.warp;
  if (!has_lane(request.access.held_back(), warp.lane) || request.event.region == kNoRegion) return {};
  const MemoryRegion& region = warp.log.regions[request.event.region];
  const std::int64_t offset = request.access.stray_offset(warp.lane);
  const std::int64_t bytes = request.access.site().bytes;
  if (offset >= 0 && offset + bytes <= region.bytes)
    return fmt::format("aimed at byte {} of {}, which is no multiple of {}", offset, region.name, bytes);
  const bool clamped = offset == INT32_MAX || offset == INT32_MIN;
  return fmt::format("aimed {} {}, which has {}",
                     clamped ? "far outside" : fmt::format("at byte {} of", offset), region.name,
                     counted(region.bytes, "byte"));
}

/// Counted from the start of the cache line in which the buffer starts.
std::string sector_formula(const ElementPlace& place, std::uint32_t address) {
  const std::uint32_t lead = (address - place.offset) % kCacheLineBytes;
  const std::uint32_t byte = lead + place.offset;
  std::string sum = lead > 0 ? fmt::format("{} + ", lead) : "";
  if (place.element_bytes) {
    sum += fmt::format("{} × {}", place.index(), *place.element_bytes);
    if (const std::uint32_t rest = place.offset % *place.element_bytes; rest > 0)
      sum += fmt::format(" + {}", rest);
  } else if (lead > 0) {
    sum += std::to_string(place.offset);
  }
  return fmt::format("byte = {0}{1}   sector = {1} / 32 = {2}", sum.empty() ? "" : sum + " = ", byte,
                     byte / kSectorBytes);
}

std::string bank_formula(std::uint32_t address, std::uint32_t bytes) {
  const std::uint32_t word = address / kBankBytes;
  const std::uint32_t bank = bank_of(address);
  return fmt::format("word = byte {0} / 4 = {1}   bank = {1} % 32 = {2}{3}", address, word, bank,
                     bytes > kBankBytes ? fmt::format(", to {}", bank + bytes / kBankBytes - 1) : "");
}

std::string wavefront_formula(const BankUse& use) {
  std::vector<std::uint32_t> terms;
  std::uint32_t sum = 0;
  for (const BankGroup& group : std::span(use.groups).first(use.group_count)) {
    terms.push_back(group.wavefronts);
    sum += group.wavefronts;
  }
  if (sum != use.wavefronts) return fmt::format("wavefronts = {}", use.wavefronts);
  if (terms.size() == 1) return fmt::format("wavefronts = most different words in one bank = {}", sum);
  return fmt::format("wavefronts = each group's fullest bank = {} = {}", fmt::join(terms, " + "), sum);
}

}  // namespace

std::optional<ElementPlace> element_at(const Trace& trace, const AccessLog& log, std::uint32_t address) {
  const auto position = region_at(log, address);
  if (!position) return {};
  const MemoryRegion& region = log.regions[*position];
  ElementPlace place{.name = region.name, .offset = address - region.start};
  const Buffer* buffer = space_of(address) == MemorySpace::Global ? find_buffer(trace, region.name) : nullptr;
  if (buffer != nullptr && buffer->type.size > 0) place.element_bytes = buffer->type.size;
  return place;
}

std::string element_name(const ElementPlace& place, std::uint32_t bytes) {
  if (!place.element_bytes) return fmt::format("byte {} of {}", place.offset, place.name);
  const std::uint32_t last = (place.offset + bytes - 1) / *place.element_bytes;
  if (last == place.index()) return fmt::format("{}[{}]", place.name, last);
  return fmt::format("{}[{}…{}]", place.name, place.index(), last);
}

Explanation explain_coalescing(const ShownRequest& request, const Coalescing& moved) {
  const SelectedWarp& warp = request.warp;
  Explanation explanation;
  if (auto stray = stray_formula(request)) explanation.formulas.push_back(std::move(*stray));
  if (moved.lanes == 0) {
    explanation.sentence = lane_clause(request) + "; the warp moves nothing.";
    return explanation;
  }
  explanation.sentence = fmt::format(
      "{}; the warp moves {}{}.", lane_clause(request), counted(moved.sector_count, "sector"),
      moved.sector_count == moved.least_sectors() ? ", the fewest possible"
                                                  : fmt::format(" where {} would do", moved.least_sectors()));
  if (has_lane(request.served, warp.lane)) {
    const std::uint32_t address = request.access.address(warp.lane);
    if (const auto place = element_at(warp.trace(), warp.log, address))
      explanation.formulas.push_back(sector_formula(*place, address));
  }
  const std::uint32_t bytes = request.access.site().bytes;
  const std::uint32_t addresses = moved.bytes_used / bytes;
  explanation.formulas.push_back(fmt::format(
      "used = {} {} × {} = {}   moved = {} × 32 = {}", addresses, addresses == 1 ? "address" : "addresses",
      bytes, moved.bytes_used, counted(moved.sector_count, "sector"), moved.bytes_moved()));
  explanation.formulas.push_back(fmt::format("efficiency = used / moved = {} / {} = {}", moved.bytes_used,
                                             moved.bytes_moved(),
                                             percent_text(moved.bytes_used, moved.bytes_moved())));
  return explanation;
}

Explanation explain_banks(const ShownRequest& request, const BankUse& use) {
  const unsigned lane = request.warp.lane;
  const Site& site = request.access.site();
  Explanation explanation;
  if (auto stray = stray_formula(request)) explanation.formulas.push_back(std::move(*stray));
  std::string clause = absence_text(request);
  if (has_lane(request.served, lane)) {
    const std::uint32_t address = request.access.address(lane);
    const std::uint32_t words = site.bytes / kBankBytes;
    const std::uint32_t bank = bank_of(address);
    clause = words > 1 ? fmt::format("Lane {} uses banks {}–{}", lane, bank, bank + words - 1)
                       : fmt::format("Lane {} uses bank {}", lane, bank);
    explanation.formulas.push_back(bank_formula(address, site.bytes));
  }
  if (use.lanes == 0) {
    explanation.sentence = clause + "; the warp reaches no bank.";
  } else if (site.kind == SiteKind::Atomic) {
    explanation.sentence = clause + "; lanes that update one word take turns.";
    explanation.formulas.emplace_back("wavefronts: not counted, since GPUs differ in how they take turns");
  } else {
    explanation.sentence =
        fmt::format("{}; the warp takes {}{}.", clause, counted(use.wavefronts, "wavefront"),
                    use.conflicts() == 0 ? ", with no conflict"
                                         : fmt::format(" where {} would do", use.least_wavefronts));
    explanation.formulas.push_back(wavefront_formula(use));
    explanation.formulas.push_back(fmt::format("conflicts = wavefronts − fewest possible = {} − {} = {}",
                                               use.wavefronts, use.least_wavefronts, use.conflicts()));
  }
  return explanation;
}

}  // namespace warpglass
