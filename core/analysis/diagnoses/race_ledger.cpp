#include "core/analysis/diagnoses/race_ledger.hpp"

#include <cstring>
#include <tuple>

namespace warpglass::diagnosis {
namespace {

std::uint64_t digest(std::span<const std::byte> bytes) {
  std::uint64_t result = 0;
  for (std::size_t at = 0; at < bytes.size(); at += sizeof result) {
    std::uint64_t word = 0;
    std::memcpy(&word, &bytes[at], std::min(sizeof word, bytes.size() - at));
    result = result * 0x9E3779B97F4A7C15U + word;
  }
  return result;
}

}  // namespace

void keep_if_needed(std::vector<Witness>& witnesses, const Witness& access) {
  unsigned all = 0;
  unsigned of_owner = 0;
  unsigned of_value = 0;
  for (const Witness& kept : witnesses) {
    if (kept.role != access.role) continue;
    if (kept.owner == access.owner && kept.value == access.value) return;
    ++all;
    of_owner += kept.owner == access.owner ? 1 : 0;
    of_value += kept.value == access.value ? 1 : 0;
  }
  if (all < 5 && of_owner < 2 && of_value < 2) witnesses.push_back(access);
}

RaceLedger::RaceLedger(const AccessLog& log) : log_(log) {
  std::map<std::tuple<std::uint32_t, SiteKind, Ordering, std::uint32_t>, std::size_t> roles;
  for (const Site& site : log.sites) {
    const auto role = roles.try_emplace({site.line, site.kind, site.ordering, site.bytes}, roles.size());
    site_roles_.push_back(static_cast<std::uint32_t>(role.first->second));
  }
  for_each_block(log, [&](Stretch block) { note_misled_threads(block); });
}

std::size_t RaceLedger::error_count() const {
  return static_cast<std::size_t>(std::ranges::count_if(
      races_, [](const auto& entry) { return entry.second.severity == Severity::Error; }));
}

std::vector<Race> RaceLedger::races() const {
  std::vector<Race> races;
  races.reserve(races_.size());
  for (const auto& [lines, race] : races_) races.push_back(race);
  return races;
}

void RaceLedger::note_misled_threads(Stretch block) {
  for_each_access(log_, block, [&](std::uint32_t event, const WarpAccess& access) {
    if (!reads(access.site())) return;
    for_each_lane(access.held_back(), [&](unsigned lane) {
      misled_since_.try_emplace({block.block, thread_of(log_, {block.block, event, lane})}, event);
    });
  });
}

bool RaceLedger::is_misled(Touch touch) const {
  if (misled_since_.empty()) return false;
  const auto since = misled_since_.find({touch.block, thread_of(log_, touch)});
  return since != misled_since_.end() && since->second < touch.event;
}

Witness RaceLedger::witness(Touch touch, std::uint32_t owner, const ThreadOrder& order) const {
  const Site& site = site_of(log_, touch);
  return {.touch = touch,
          .role = site_roles_[log_.events[touch.event].site] << 4U | order.marks(touch),
          .owner = owner,
          .is_write = writes(site),
          .value = site.kind == SiteKind::Store ? digest(access_of(log_, touch).value(touch.lane)) : 0};
}

void RaceLedger::add(const Witness& a, const Witness& b) {
  const Site& first = site_of(log_, a.touch);
  const Site& second = site_of(log_, b.touch);
  const bool both_store = first.kind == SiteKind::Store && second.kind == SiteKind::Store;
  Race race{a.touch, b.touch};
  if (both_store && first.bytes == second.bytes && a.value == b.value) race.severity = Severity::Warning;
  if (first.ordering == Ordering::Speculative || second.ordering == Ordering::Speculative)
    race.severity = Severity::Note;
  Race& kept = races_.try_emplace(std::minmax(first.line, second.line), race).first->second;
  if (race.severity < kept.severity) kept = race;
}

}  // namespace warpglass::diagnosis
