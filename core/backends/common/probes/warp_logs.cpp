#include "core/backends/common/probes/warp_logs.hpp"

#include <algorithm>

namespace warpglass {
namespace {

/// About what a large GPU runs at once, so counting this many takes little longer than counting one.
constexpr double kWarpsCountedFirst = 4096;
constexpr double kWidening = 2;
/// For kernels whose events differ from run to run.
constexpr std::uint64_t kSpareWords = 256;

/// The highest level at which the amounts, each cut down to it, add up to no more than `total`.
std::uint32_t fair_level(std::vector<std::uint32_t> amounts, std::uint64_t total) {
  std::ranges::sort(amounts);
  for (std::size_t i = 0; i < amounts.size(); ++i) {
    const std::uint64_t share = total / (amounts.size() - i);
    if (amounts[i] > share) return static_cast<std::uint32_t>(share);
    total -= amounts[i];
  }
  return amounts.back();
}

void read_warp(BlockEvents& block, std::uint16_t warp, std::span<const std::uint32_t> words,
               std::span<const Site> sites) {
  while (!words.empty()) {
    if (words.size() < probe::kHeaderWords || words[0] >= sites.size() || words[1] == 0 ||
        words.size() - probe::kHeaderWords < event_words(sites[words[0]], words[1]))
      throw Error("The probes' records were overwritten.");
    const auto own = words.subspan(probe::kHeaderWords, event_words(sites[words[0]], words[1]));
    block.events.push_back({.site = words[0],
                            .lanes = words[1],
                            .detail = words[2],
                            .data = static_cast<std::uint32_t>(block.words.size()),
                            .region = static_cast<std::uint16_t>(words[3]),
                            .warp = warp});
    block.words.insert(block.words.end(), own.begin(), own.end());
    words = words.subspan(probe::kHeaderWords + own.size());
  }
}

}  // namespace

WarpLogs::WarpLogs(Driver& driver, const SamplePlan& plan, Dim3 block)
    : driver_(driver),
      plan_(plan),
      warps_per_block_(warps_per_block(block)),
      highest_rank_(plan.rank_holding(kWarpsCountedFirst / static_cast<double>(warps_per_block_))),
      warps_(plan.slots() * warps_per_block_),
      table_(driver.allocate(warps_.size() * sizeof(probe::WarpLog), "warps")),
      words_(driver.allocate(sizeof(std::uint32_t), "words")) {}

void WarpLogs::clear() {
  for (probe::WarpLog& warp : warps_) warp = {warp.start, warp.room, warp.most_events};
  table_->write(std::as_bytes(std::span(warps_)));
}

void WarpLogs::collect() {
  warps_ = read_items<probe::WarpLog>(*table_, warps_.size());
  for (const probe::WarpLog& warp : warps_) {
    if (warp.events != warp.check || warp.stored > warp.room ||
        std::uint64_t{warp.start} + warp.room > word_count_)
      throw Error("The probes' counts of a warp's events disagree.");
  }
}

std::vector<std::uint64_t> WarpLogs::sampled_slots() const {
  std::vector<std::uint64_t> slots;
  for (std::uint64_t slot = 0; slot < plan_.slots(); ++slot) {
    if (plan_.rank(slot) <= highest_rank_) slots.push_back(slot);
  }
  std::ranges::sort(slots, {}, [this](std::uint64_t slot) { return plan_.rank(slot); });
  return slots;
}

std::span<const probe::WarpLog> WarpLogs::warps_of(std::uint64_t slot) const {
  return std::span(warps_).subspan(slot * warps_per_block_, warps_per_block_);
}

void WarpLogs::add_size(Size& size, std::uint64_t slot) const {
  for (const probe::WarpLog& warp : warps_of(slot)) {
    size.events += warp.events;
    size.words += warp.words - std::uint64_t{probe::kHeaderWords} * warp.events;
  }
}

bool WarpLogs::count_more() {
  const std::vector<std::uint64_t> slots = sampled_slots();
  Size size;
  for (const std::uint64_t slot : slots) add_size(size, slot);
  if (slots.size() == plan_.slots() || !fits(size)) return false;
  highest_rank_ = plan_.rank_holding(static_cast<double>(slots.size()) *
                                     plan_.room_for(size.events, size.words) * kWidening);
  return true;
}

void WarpLogs::share_out() {
  Size size;
  is_focus_too_large_ = false;
  for (const std::uint64_t slot : sampled_slots()) {
    add_size(size, slot);
    if (fits(size)) continue;
    is_focus_too_large_ = slot == plan_.focus();
    highest_rank_ = is_focus_too_large_ ? 0 : plan_.rank(slot) - 1;
    break;
  }
  std::uint32_t most_events = UINT32_MAX;
  std::uint32_t most_words = UINT32_MAX;
  if (is_focus_too_large_) {
    const auto level = [&](std::uint32_t probe::WarpLog::* count, std::uint64_t total) {
      std::vector<std::uint32_t> amounts;
      for (const probe::WarpLog& warp : warps_of(plan_.focus())) amounts.push_back(warp.*count);
      return fair_level(std::move(amounts), total);
    };
    most_events = level(&probe::WarpLog::events, plan_.most_events());
    most_words = level(&probe::WarpLog::words, plan_.most_words());
  }
  word_count_ = 0;
  for (std::size_t i = 0; i < warps_.size(); ++i) {
    probe::WarpLog& warp = warps_[i];
    const bool is_sampled = plan_.rank(i / warps_per_block_) <= highest_rank_;
    const std::uint64_t wanted = warp.words + (warp.room > 0 ? warp.words : warp.words / 8) + kSpareWords;
    warp.start = static_cast<std::uint32_t>(word_count_);
    warp.room = is_sampled ? static_cast<std::uint32_t>(std::min<std::uint64_t>(wanted, most_words)) : 0;
    warp.most_events = most_events;
    word_count_ += warp.room;
  }
  words_.reset();
  words_ = driver_.allocate((word_count_ + 1) * sizeof(std::uint32_t), "words");
}

bool WarpLogs::ran_short() const {
  return !is_focus_too_large_ &&
         std::ranges::any_of(warps_, [](const probe::WarpLog& warp) { return warp.stored < warp.words; });
}

std::vector<BlockEvents> WarpLogs::read_blocks(std::span<const Site> sites) const {
  const std::vector<std::uint32_t> words = read_items<std::uint32_t>(*words_, word_count_);
  std::vector<BlockEvents> blocks;
  for (const std::uint64_t slot : sampled_slots()) {
    BlockEvents& block = blocks.emplace_back(BlockEvents{.slot = slot});
    for (std::uint16_t index = 0; const probe::WarpLog& warp : warps_of(slot)) {
      if (warp.stored < warp.words) block.cut_warps |= 1U << index;
      read_warp(block, index++, std::span(words).subspan(warp.start, warp.stored), sites);
    }
  }
  return blocks;
}

}  // namespace warpglass
