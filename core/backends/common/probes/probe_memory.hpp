#pragma once

#include "core/backends/common/bound_arguments.hpp"
#include "core/backends/common/probes/warp_logs.hpp"
#include "core/ptx/probes/probe_pass.hpp"

namespace warpglass {

/// The device memory in which the probes of one launch leave their records, over any number of runs.
class ProbeMemory {
 public:
  ProbeMemory(Driver& driver, const ptx::ProbePass& pass, const LaunchRequest& request,
              const BoundArguments& bound);

  WarpLogs& warp_logs() { return logs_; }

  struct Run {
    double time_limit_seconds = 0;
    bool notes_faults = true;  ///< Noting one can leave a warp split, so it is not done twice.
    bool keeps_barriers = false;
  };
  /// Clears the records, and tells a freshly loaded program where they go and which blocks to trace.
  void prepare(DeviceProgram& program, const Run& run);
  /// Call after the run, and before the questions below.
  void collect();

  bool ran_out_of_time() const { return status_->out_of_time != 0; }

  /// The first bad access, failed assertion or trap; else a loop that was stopped; else nothing.
  std::optional<Finding> fault() const;
  AccessLog access_log() const;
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
  WarpLogs logs_;
  std::unique_ptr<probe::Status> status_;
  std::vector<probe::Block> blocks_;
};

}  // namespace warpglass
