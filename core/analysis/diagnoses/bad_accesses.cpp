#include <bitset>
#include <map>
#include <utility>

#include "core/analysis/diagnoses/analyses.hpp"

namespace warpglass::diagnosis {
namespace {

/// The held-back accesses of one kind on one line.
struct Strays {
  Touch first;
  std::uint64_t threads = 0;
  std::int64_t reach = 0;  ///< The size in bytes that the region of `first` would need for all lines.
  std::uint32_t block = 0;
  std::bitset<1024> counted_in_block;
};

std::optional<MemoryRegion> aimed_at(const Wording& words, std::uint32_t event) {
  const std::uint16_t region = words.log.events[event].region;
  return region < words.log.regions.size() ? std::optional(words.region(region)) : std::nullopt;
}

FindingKind kind_of_stray(const AccessLog& log, const std::optional<MemoryRegion>& region, Touch touch) {
  const std::int64_t offset = access_of(log, touch).stray_offset(touch.lane);
  const bool inside = region && offset >= 0 && offset + site_of(log, touch).bytes <= region->bytes;
  return inside ? FindingKind::Misaligned : FindingKind::OutOfBounds;
}

void add_stray(Strays& strays, const AccessLog& log, Touch touch) {
  if (std::exchange(strays.block, touch.block) != touch.block) strays.counted_in_block.reset();
  const std::size_t thread = thread_of(log, touch) % strays.counted_in_block.size();
  if (!strays.counted_in_block[thread]) ++strays.threads;
  strays.counted_in_block.set(thread);
}

std::string shared_bounds_fix(const Wording& words, const MemoryRegion& region, const Strays& strays) {
  if (!region.is_dynamic) {
    return fmt::format("Make {} large enough for a block of {}, or check its index.", region.name,
                       counted(volume(words.launch.block), "thread"));
  }
  if (language_of(words.trace.request.source) == Api::OpenCl)
    return "Give the __local argument more elements, or check its index.";
  return fmt::format(
      "The launch gives {} dynamic shared memory, and the kernel needs {} bytes. Pass the size in bytes, not "
      "elements, as the third value in <<< >>>{}.",
      region.bytes == 0 ? "no" : counted(region.bytes, "byte") + " of", strays.reach,
      words.grid_of(strays.first) == 0 ? ", or with --shared-bytes" : "");
}

std::string bounds_fix(const Wording& words, const MemoryRegion& region, const Strays& strays) {
  const std::int64_t offset = access_of(words.log, strays.first).stray_offset(strays.first.lane);
  if (offset < 0) return "Guard the lower edge as well: the first threads have no element before them.";
  if (space_of(region.start) == MemorySpace::Shared) return shared_bounds_fix(words, region, strays);
  const std::uint32_t size = words.element_bytes(region, site_of(words.log, strays.first));
  const std::uint64_t elements = region.bytes / size;
  const std::uint64_t needed = divide_rounding_up(static_cast<std::uint64_t>(strays.reach), size);
  const Argument* argument = find_argument(words.trace.request, region.name);
  if (argument != nullptr && argument->is_guess && argument->parameter.kind == ArgumentKind::Buffer) {
    return fmt::format("The size of {} is a guess. Give it {} or more; if it is right, guard the index.",
                       region.name, counted(needed, "element"));
  }
  if (const auto stated = size_argument(words.trace.request, needed, needed);
      stated && !size_argument(words.trace.request, elements, elements)) {
    return fmt::format("{} is {}, which is more than {} holds. Make the two agree.", stated->first,
                       grouped(stated->second), region.name);
  }
  if (needed == elements + 1)
    return "The index is one too large. Guard it with <, not <=, and leave room for any + 1.";
  if (thread_count(words.launch) > elements) {
    return fmt::format("The launch has {} for {}. Guard the access, as in if (i < n), along each axis.",
                       counted(thread_count(words.launch), "thread"), counted(elements, "element"));
  }
  return fmt::format("Check how the index is computed and guard it, or make {} larger.", region.name);
}

Finding stray_finding(const Wording& words, FindingKind kind, const Strays& strays) {
  const Site& site = site_of(words.log, strays.first);
  const std::optional<MemoryRegion> region = aimed_at(words, strays.first.event);
  const std::int32_t offset = access_of(words.log, strays.first).stray_offset(strays.first.lane);
  Finding finding = words.finding(kind, Severity::Error, {strays.first});
  std::string deed;
  if (!region) {
    deed = "an address that is in no buffer";
    finding.fix = "Check that the pointer is set, and how its index is computed.";
  } else if (kind == FindingKind::Misaligned) {
    deed = fmt::format("{} at once, starting at byte {} of {}, which is not a multiple of {}",
                       counted(site.bytes, "byte"), grouped(static_cast<std::uint64_t>(offset)), region->name,
                       site.bytes);
    finding.address = region->start + static_cast<std::uint32_t>(offset);
  } else {
    const std::uint32_t size = words.element_bytes(*region, site);
    // A wide access may start inside and end outside.
    const std::int64_t outside =
        offset < 0 ? offset : std::max<std::int64_t>(offset, region->bytes - region->bytes % size);
    const bool is_clamped = offset == INT32_MAX || offset == INT32_MIN;
    deed = fmt::format("{} has {}",
                       is_clamped
                           ? fmt::format("far outside {}, which", region->name)
                           : fmt::format("{}, but {}", words.element(*region, outside, site), region->name),
                       region->bytes == 0 ? "no memory" : counted(region->bytes / size, "element"));
    finding.fix = is_clamped ? "Check the index for overflow, and for an unsigned value that goes below zero."
                             : bounds_fix(words, *region, strays);
    if (region->bytes >= size)
      finding.address = region->start + (offset < 0 ? 0 : (region->bytes / size - 1) * size);
  }
  if (strays.threads > 1) {
    deed += fmt::format(" ({} go wrong here", counted(strays.threads, "thread"));
    if (!words.is_whole) deed += " in " + words.coverage();
    deed += ")";
  }
  finding.message =
      sentence(site.line, fmt::format("{} {} {}", words.thread(strays.first), verb_of(site), deed));
  return finding;
}

}  // namespace

Findings bad_accesses(const Wording& words) {
  const AccessLog& log = words.log;
  std::map<std::pair<std::uint32_t, FindingKind>, Strays> by_line;
  std::map<std::uint16_t, std::int64_t> reach_by_region;
  for_each_block(log, [&](Stretch block) {
    for_each_access(log, block, [&](std::uint32_t event, const WarpAccess& access) {
      if (access.held_back() == 0) return;
      const std::optional<MemoryRegion> region = aimed_at(words.in_grid_of(block.block), event);
      for_each_lane(access.held_back(), [&](unsigned lane) {
        const Touch touch{block.block, event, lane};
        const auto [strays, is_new] =
            by_line.try_emplace({access.site().line, kind_of_stray(log, region, touch)});
        if (is_new) strays->second.first = touch;
        add_stray(strays->second, log, touch);
        std::int64_t& reach = reach_by_region[log.events[event].region];
        reach = std::max(reach, std::int64_t{access.stray_offset(lane)} + access.site().bytes);
      });
    });
  });
  Findings findings;
  findings.reserve(by_line.size());
  for (auto& [key, strays] : by_line) {
    strays.reach = reach_by_region[log.events[strays.first.event].region];
    findings.push_back(stray_finding(words.in_grid_of(strays.first.block), key.second, strays));
  }
  return findings;
}

}  // namespace warpglass::diagnosis
