#include <map>

#include "core/analysis/diagnoses/races.hpp"
#include "core/analysis/diagnoses/thread_order.hpp"
#include "tests/support/support.hpp"

namespace warpglass::test {
namespace {

using diagnosis::Touch;
/// For each pair of lines that race, whether they only ever store the same value.
using RacingLines = std::map<std::pair<std::uint32_t, std::uint32_t>, bool>;

Site random_site(Dice& dice, std::uint32_t line) {
  constexpr std::array kKinds{SiteKind::Load,   SiteKind::Load,  SiteKind::Store,      SiteKind::Store,
                              SiteKind::Atomic, SiteKind::Fence, SiteKind::WarpBarrier};
  return {.kind = kKinds[dice.between(0, kKinds.size() - 1)],
          .line = line,
          .bytes = 1U << dice.between(0, 3),
          .ordering = dice.between(0, 3) == 0 ? static_cast<Ordering>(dice.between(1, 2)) : Ordering::Plain};
}

void add_random_event(AccessLog& log, Dice& dice, std::uint32_t phase, std::uint16_t warp,
                      std::uint32_t span) {
  WarpEvent event{.site = dice.between(0, static_cast<std::uint32_t>(log.sites.size()) - 1),
                  .lanes = dice.between(1, 15),
                  .data = static_cast<std::uint32_t>(log.words.size()),
                  .phase = phase,
                  .warp = warp};
  const Site& site = log.sites[event.site];
  if (site.kind == SiteKind::WarpBarrier) event.detail = event.lanes;
  log.events.push_back(event);
  if (!is_access(site.kind)) return;
  // The span lies across two pages, whose granules may differ.
  const std::uint32_t start = dice.between(0, 1) * kSharedSpan + 1024 - span / 2;
  for_each_lane(event.lanes, [&](unsigned) {
    log.words.push_back((start + dice.between(0, span - 1)) & ~(site.bytes - 1));
  });
  while (log.words.size() < event.data + event_words(site, event.lanes))
    log.words.push_back(dice.between(0, 9) == 0 ? dice.between(1, 2) : 0);
}

AccessLog random_log(Dice& dice) {
  AccessLog log;
  for (std::uint32_t line = 1; line <= 5; ++line) log.sites.push_back(random_site(dice, line));
  const std::uint32_t span = 16U << dice.between(0, 3);
  const std::uint32_t warps = dice.between(1, 2);
  for (std::uint32_t block = 0, blocks = dice.between(1, 3); block < blocks; ++block) {
    const auto first = static_cast<std::uint32_t>(log.events.size());
    for (std::uint32_t run = 0; run < 2 * warps; ++run) {
      for (std::uint32_t left = dice.between(0, 6); left > 0; --left)
        add_random_event(log, dice, run / warps, static_cast<std::uint16_t>(run % warps), span);
    }
    log.blocks.push_back({block, first, static_cast<std::uint32_t>(log.events.size()) - first});
  }
  return log;
}

bool conflict(const AccessLog& log, Touch a, Touch b) {
  const std::uint32_t first = address_of(log, a);
  const std::uint32_t second = address_of(log, b);
  return first < second + site_of(log, b).bytes && second < first + site_of(log, a).bytes &&
         (diagnosis::writes(site_of(log, a)) || diagnosis::writes(site_of(log, b))) &&
         (a.block == b.block || space_of(first) == MemorySpace::Global);
}

RacingLines races_of_all_pairs(const AccessLog& log) {
  std::vector<Touch> touches;
  diagnosis::for_each_block(log, [&](diagnosis::Stretch block) {
    for_each_access(log, block, [&](std::uint32_t event, const WarpAccess& access) {
      for_each_lane(access.done(), [&](unsigned lane) { touches.push_back({block.block, event, lane}); });
    });
  });
  const diagnosis::ThreadOrder order(log);
  RacingLines lines;
  for (std::size_t i = 0; i < touches.size(); ++i) {
    for (const Touch earlier : std::span(touches).first(i)) {
      const Touch later = touches[i];
      if (!conflict(log, earlier, later) || order.ordered(earlier, later)) continue;
      const Site& a = site_of(log, earlier);
      const Site& b = site_of(log, later);
      const bool same = a.kind == SiteKind::Store && b.kind == SiteKind::Store &&
                        std::ranges::equal(access_of(log, earlier).value(earlier.lane),
                                           access_of(log, later).value(later.lane));
      bool& only_same = lines.try_emplace(std::minmax(a.line, b.line), true).first->second;
      only_same = only_same && same;
    }
  }
  return lines;
}

TEST_CASE("the race search finds what comparing every pair of accesses does") {
  std::size_t races = 0;
  for (std::uint32_t seed = 0; seed < 400; ++seed) {
    CAPTURE(seed);
    Dice dice(seed);
    const AccessLog log = random_log(dice);
    RacingLines found;
    for (const diagnosis::Race& race : find_races(log, diagnosis::Granules(log)))
      found.emplace(std::minmax(site_of(log, race.first).line, site_of(log, race.second).line),
                    race.severity == Severity::Warning);
    CHECK(found == races_of_all_pairs(log));
    races += found.size();
  }
  CHECK(races > 400);
}

}  // namespace
}  // namespace warpglass::test
