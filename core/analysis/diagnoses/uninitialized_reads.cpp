#include <map>

#include "core/analysis/diagnoses/analyses.hpp"

namespace warpglass::diagnosis {
namespace {

/// Whether each site gives memory a value that does not depend on what was there.
std::vector<bool> setting_sites(const Wording& words) {
  // The log does not hold an atomic's operation, so an exchange is known only by its name.
  const std::vector<std::string_view> lines = split(words.trace.request.source.main.text, '\n');
  std::vector<bool> sets;
  sets.reserve(words.log.sites.size());
  for (const Site& site : words.log.sites) {
    const bool has_text = site.kind == SiteKind::Atomic && site.line - 1 < lines.size();
    const std::string text = has_text ? lowercase(lines[site.line - 1]) : "";
    sets.push_back(site.kind == SiteKind::Store || text.find("exch") != std::string::npos ||
                   text.find("xchg") != std::string::npos);
  }
  return sets;
}

/// Finds the reads in one memory space that no write can have come before, in any order of the threads.
class UnsetReads {
 public:
  UnsetReads(const Wording& words, const Granules& granules, MemorySpace space)
      : words_(words),
        log_(words.log),
        granules_(granules),
        space_(space),
        sets_(setting_sites(words)),
        first_writes_(space == MemorySpace::Shared ? granules.shared_count() : granules.count()),
        first_updates_(first_writes_.size()),
        read_a_value_(log_.sites.size()) {
    for (const MemoryRegion& region : log_.regions) {
      const Argument* argument = find_argument(words.trace.request, region.name);
      unset_.push_back(space == MemorySpace::Shared || (argument != nullptr && !argument->fill));
    }
  }

  void note_writes(Stretch block) {
    for_each_access(log_, block, [&](std::uint32_t event, const WarpAccess& access) {
      if (!writes(access.site())) return;
      const bool sets = sets_[log_.events[event].site];
      granules_.for_each(access, [&](unsigned lane, std::size_t granule) {
        if (granule >= first_writes_.size()) return;
        if (sets) {
          note_write(first_writes_[granule], {block.block, event, lane});
        } else if (first_updates_[granule] < stamp_of(block.first)) {
          first_updates_[granule] = stamp_of(event);
        }
      });
    });
  }

  void check_reads(Stretch block) {
    outputs_.clear();
    const bool is_cut = log_.blocks[block.block].cut_short != 0;
    for_each_part(log_, block, &WarpEvent::phase, [&](Stretch phase) {
      // Other warps' writes may be missing from it.
      if (is_cut && phase.end == block.end) return;
      for_each_access(log_, phase, [&](std::uint32_t event, const WarpAccess& access) {
        const std::uint16_t region = log_.events[event].region;
        if (!reads(access.site()) || sets_[log_.events[event].site] || region >= unset_.size()) return;
        if (unset_[region] && space_of(log_.regions[region].start) == space_) check_read(block, phase, event);
      });
    });
  }

  void add_findings(Findings& findings) const {
    std::map<std::uint32_t, Unset> by_line;
    for (const auto& [site, read] : by_site_) {
      if (copies_padding(site) || may_be_unused(read.read)) continue;
      Unset& kept = by_line.try_emplace(log_.sites[site].line, read).first->second;
      if (read.matters && !kept.matters) kept = read;
    }
    for (const auto& [line, read] : by_line) findings.push_back(finding_of(read));
  }

 private:
  struct FirstWrite {
    std::uint32_t stamp = 0;
    bool rival_thread = false;  ///< Another thread writes it in the same phase.
    bool rival_block = false;
  };
  struct Unset {
    Touch read;
    bool matters = false;
  };
  /// A thread's last writes.
  struct Outputs {
    std::uint32_t global = 0;
    std::vector<std::uint32_t> shared;  ///< Ascending.
  };

  void note_write(FirstWrite& first, Touch write) const {
    const bool is_earlier_block = first.stamp < stamp_of(log_.blocks[write.block].first_event);
    if (first.stamp == 0 || (is_earlier_block && space_ == MemorySpace::Shared)) {
      first = {.stamp = stamp_of(write.event, write.lane)};
    } else if (is_earlier_block) {
      first.rival_block = true;
    } else if (log_.events[stamped_event(first.stamp)].phase == log_.events[write.event].phase) {
      first.rival_thread = first.rival_thread || !is_by(first, write);
    }
  }

  bool is_by(const FirstWrite& first, Touch touch) const {
    return first.stamp % kWarpSize == touch.lane &&
           log_.events[stamped_event(first.stamp)].warp == log_.events[touch.event].warp;
  }

  /// A write that only may come first counts, since that is a race and is reported as one.
  bool may_precede(const FirstWrite& first, Touch read, Stretch block, Stretch phase) const {
    if (first.stamp < stamp_of(block.first) || first.stamp >= stamp_of(block.end))
      return first.stamp != 0 && space_ == MemorySpace::Global;
    if (first.stamp < stamp_of(read.event) || first.rival_block) return true;
    return first.stamp < stamp_of(phase.end) && (first.rival_thread || !is_by(first, read));
  }

  /// The atomic that started from nothing is reported, and not the loads of its result.
  bool is_updated(std::size_t granule, Stretch block, Stretch phase) const {
    const std::uint32_t stamp = first_updates_[granule];
    if (space_ == MemorySpace::Global) return stamp != 0;
    return stamp >= stamp_of(block.first) && stamp < stamp_of(phase.end);
  }

  void check_read(Stretch block, Stretch phase, std::uint32_t event) {
    const WarpAccess access(log_, log_.events[event]);
    LaneMask set = 0;
    // One written byte is enough, since a wide load may take in a struct's unused fields.
    granules_.for_each(access, [&](unsigned lane, std::size_t granule) {
      if (granule >= first_writes_.size() ||
          may_precede(first_writes_[granule], {block.block, event, lane}, block, phase) ||
          (access.site().kind == SiteKind::Load && is_updated(granule, block, phase))) {
        set |= 1U << lane;
      }
    });
    const std::uint32_t site = log_.events[event].site;
    if (set != 0) read_a_value_[site] = true;
    for_each_lane(access.done() & ~set, [&](unsigned lane) {
      const auto kept = by_site_.find(site);
      if (kept != by_site_.end() && kept->second.matters) return;
      // A pointer that differs by lane may lead elsewhere than the event's region.
      if (region_at(log_, access.address(lane)) != log_.events[event].region) return;
      const Touch read{block.block, event, lane};
      const Unset found{read, can_matter(read, block, phase)};
      if (found.matters || kept == by_site_.end()) by_site_[site] = found;
    });
  }

  /// Threads past the edge of the data often compute with whatever a tile holds, and then store nothing.
  bool can_matter(Touch read, Stretch block, Stretch phase) {
    if (outputs_.empty()) find_outputs(block);
    const Outputs& outputs = outputs_[thread_of(log_, read)];
    const auto next = std::ranges::lower_bound(outputs.shared, read.event);
    return outputs.global >= stamp_of(read.event) || (next != outputs.shared.end() && *next < phase.end);
  }

  void find_outputs(Stretch block) {
    for_each_access(log_, block, [&](std::uint32_t event, const WarpAccess& access) {
      if (!writes(access.site())) return;
      access.for_each_address([&](unsigned lane, std::uint32_t address) {
        Outputs& outputs = outputs_[thread_of(log_, {block.block, event, lane})];
        if (space_of(address) == MemorySpace::Shared) {
          outputs.shared.push_back(event);
        } else {
          outputs.global = stamp_of(event);
        }
      });
    });
  }

  /// The compiler may move a shared variable's load out of the `if` around it, or out of a loop as well.
  bool may_be_unused(Touch read) const {
    const Site& site = site_of(log_, read);
    const WarpAccess access = access_of(log_, read);
    bool is_fixed = space_ == MemorySpace::Shared && site.kind == SiteKind::Load;
    access.for_each_address([&](unsigned, std::uint32_t address) {
      is_fixed = is_fixed && address == access.address(read.lane);
    });
    return site.ordering == Ordering::Speculative || (is_fixed && site.line_is_guess);
  }

  /// Copying a struct loads its padding with narrow instructions of their own, beside those for its fields.
  bool copies_padding(std::uint32_t site) const {
    const Site& narrow = log_.sites[site];
    if (read_a_value_[site] || is_floating(narrow.type) || narrow.bytes >= 4) return false;
    for (std::size_t other = 0; other < log_.sites.size(); ++other) {
      const Site& field = log_.sites[other];
      if (read_a_value_[other] && field.line == narrow.line && field.bytes != narrow.bytes) return true;
    }
    return false;
  }

  Finding finding_of(const Unset& unset) const {
    const Site& site = site_of(log_, unset.read);
    Finding finding = words_.finding(FindingKind::UninitializedRead,
                                     unset.matters ? Severity::Error : Severity::Note, {unset.read});
    finding.message = sentence(
        site.line, fmt::format("{} {} {} before anything has been written there{}", words_.thread(unset.read),
                               verb_of(site), words_.element(address_of(log_, unset.read), site),
                               unset.matters ? "" : ", though it stores no result"));
    finding.fix =
        space_ == MemorySpace::Shared
            ? fmt::format(
                  "Shared memory starts with leftover values. Write every element that is read, "
                  "with zero past the edge of the data, and then call {}.",
                  words_.barrier())
            : "New device memory holds leftover values. Copy data into the buffer or clear it before the "
              "launch, or write the element before reading it.";
    return finding;
  }

  const Wording& words_;
  const AccessLog& log_;
  const Granules& granules_;
  MemorySpace space_;
  std::vector<bool> sets_;   ///< By site.
  std::vector<bool> unset_;  ///< By region.
  std::vector<FirstWrite> first_writes_;
  /// The stamp of the first atomic in the latest block that has one.
  std::vector<std::uint32_t> first_updates_;
  std::vector<bool> read_a_value_;            ///< By site.
  std::map<std::uint32_t, Outputs> outputs_;  ///< By thread of the current block, once needed.
  std::map<std::uint32_t, Unset> by_site_;
};

bool is_unset_buffer(const Argument& argument) {
  return argument.parameter.kind == ArgumentKind::Buffer && !argument.fill;
}

}  // namespace

Findings uninitialized_reads(const Wording& words, const Granules& granules) {
  const AccessLog& log = words.log;
  Findings findings;
  if (!log.regions.empty() && space_of(log.regions.front().start) == MemorySpace::Shared) {
    UnsetReads shared(words, granules, MemorySpace::Shared);
    for_each_block(log, [&](Stretch block) {
      shared.note_writes(block);
      shared.check_reads(block);
    });
    shared.add_findings(findings);
  }
  // A block that was not traced can hand a value over only through a fence or a launch.
  const bool sees_all_writers = words.is_whole || std::ranges::none_of(log.sites, [](const Site& site) {
                                  return site.kind == SiteKind::Fence || site.kind == SiteKind::Launch ||
                                         site.releases || site.ordering == Ordering::Volatile;
                                });
  if (sees_all_writers && std::ranges::any_of(words.trace.request.arguments, is_unset_buffer)) {
    UnsetReads global(words, granules, MemorySpace::Global);
    for_each_block(log, [&](Stretch block) { global.note_writes(block); });
    for_each_block(log, [&](Stretch block) { global.check_reads(block); });
    global.add_findings(findings);
  }
  return findings;
}

}  // namespace warpglass::diagnosis
