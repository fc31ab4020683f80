#pragma once

#include "core/backends/common/bound_arguments.hpp"
#include "core/model/block_sample.hpp"
#include "core/ptx/probes/probe_layout.hpp"
#include "core/ptx/probes/probe_pass.hpp"

namespace warpglass {

/// The device memory in which the probes of one launch leave their records, over any number of runs.
class ProbeMemory {
 public:
  ProbeMemory(Driver& driver, const ptx::ProbePass& pass, const LaunchRequest& request,
              const BoundArguments& bound);

  const SamplePlan& plan() const { return plan_; }

  /// Clears the records, and tells a freshly loaded program where they go and which blocks to trace.
  void prepare(DeviceProgram& program, std::uint64_t highest_rank, double time_limit_seconds);
  /// Call after the run, and before the questions below.
  void collect();

  bool ran_out_of_time() const { return status_->out_of_time != 0; }
  /// Whether some events found no room.
  bool is_full() const;
  /// The first bad access, failed assertion or trap; else a loop that was stopped; else nothing.
  std::optional<Finding> fault() const;
  /// The blocks up to `highest_rank`. A block whose events did not all fit is cut short.
  std::vector<BlockEvents> traced_blocks() const;
  AccessLog access_log(const BlockSample& sample) const;
  /// Throws if a thread left no record: the picture would be false.
  ThreadLog thread_log(bool with_times) const;

 private:
  std::string assertion_text(const probe::Fault& fault) const;
  Finding access_fault(const probe::Fault& fault, ThreadName thread) const;
  const ptx::RegionTable::Entry* variable_entry(std::uint32_t index) const;

  const ptx::ProbePass& pass_;
  const LaunchRequest& request_;
  bool simulated_;
  SamplePlan plan_;
  ptx::MemoryMap map_;
  StructArgument regions_;
  std::vector<std::uint16_t> buffer_regions_;
  std::unique_ptr<DeviceBuffer> status_buffer_;
  std::unique_ptr<DeviceBuffer> block_buffer_;
  std::unique_ptr<DeviceBuffer> seat_buffer_;
  std::unique_ptr<DeviceBuffer> event_buffer_;
  std::unique_ptr<DeviceBuffer> word_buffer_;
  std::uint64_t highest_rank_ = 0;
  std::unique_ptr<probe::Status> status_;
  std::vector<probe::Block> blocks_;
};

}  // namespace warpglass
