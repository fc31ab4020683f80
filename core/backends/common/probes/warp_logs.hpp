#pragma once

#include "core/backends/common/driver.hpp"
#include "core/model/block_sample.hpp"
#include "core/ptx/probes/probe_layout.hpp"

namespace warpglass {

/// The log of each traced warp. In the first runs warps only count, and their counts decide which blocks are
/// traced and how much room each warp gets.
class WarpLogs {
 public:
  WarpLogs(Driver& driver, const SamplePlan& plan, Dim3 block);

  std::uint64_t highest_rank() const { return highest_rank_; }
  const DeviceBuffer& table() const { return *table_; }
  const DeviceBuffer& words() const { return *words_; }

  /// Before a run.
  void clear();
  /// After a run. Throws if the counts are not sound.
  void collect();

  /// If the blocks that were counted leave room for more, widens the sample and returns true.
  bool count_more();
  /// Narrows the sample to the budget, and gives its warps room by their counts.
  void share_out();
  /// Whether a warp needed more room than its counts had promised.
  bool ran_short() const;
  std::vector<BlockEvents> read_blocks(std::span<const Site> sites) const;

 private:
  struct Size {
    std::uint64_t events = 0;
    std::uint64_t words = 0;  ///< Without the headers.
  };

  /// Lowest rank first.
  std::vector<std::uint64_t> sampled_slots() const;
  std::span<const probe::WarpLog> warps_of(std::uint64_t slot) const;
  void add_size(Size& size, std::uint64_t slot) const;
  bool fits(const Size& size) const { return plan_.room_for(size.events, size.words) >= 1; }

  Driver& driver_;
  SamplePlan plan_;
  std::uint64_t warps_per_block_;
  std::uint64_t highest_rank_;
  std::vector<probe::WarpLog> warps_;
  std::uint64_t word_count_ = 0;
  bool is_focus_too_large_ = false;
  std::unique_ptr<DeviceBuffer> table_;
  std::unique_ptr<DeviceBuffer> words_;
};

}  // namespace warpglass
