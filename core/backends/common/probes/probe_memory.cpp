#include "core/backends/common/probes/probe_memory.hpp"

#include <cstring>

#include "core/model/faults.hpp"
#include "core/model/text.hpp"

namespace warpglass {
namespace {

constexpr std::size_t kMaxConditionLength = 500;

void append_bytes(Bytes& bytes, const auto& value) {
  const auto added = std::as_bytes(std::span(&value, 1));
  bytes.insert(bytes.end(), added.begin(), added.end());
}

}  // namespace

ProbeMemory::ProbeMemory(Driver& driver, const ptx::ProbePass& pass, const LaunchRequest& request,
                         const BoundArguments& bound)
    : pass_(pass),
      request_(request),
      simulated_(is_simulator(driver.device())),
      plan_(request.launch, request.tracing, logged_block_stride(request.launch)),
      map_(pass.memory_map()),
      status_buffer_(driver.allocate(sizeof(probe::Status), "status")),
      block_buffer_(driver.allocate(plan_.slots() * sizeof(probe::Block), "blocks")),
      seat_buffer_(
          driver.allocate(plan_.slots() * volume(request.launch.block) * sizeof(probe::Seat), "seats")),
      logs_(driver, plan_, request.launch.block) {
  map_.set_dynamic_shared_bytes(request.launch.shared_bytes);
  append_bytes(regions_.bytes, probe::Region{.log_number = kNoRegion});
  append_bytes(regions_.bytes, probe::Region{.bytes = UINT64_MAX, .log_number = probe::kUntraced});
  for (const auto& [argument, buffer] : bound.pointers()) {
    const std::uint16_t region = map_.add_buffer(argument->parameter.name, byte_count(*argument));
    buffer_regions_.push_back(region);
    regions_.pointers.emplace_back(regions_.bytes.size(), buffer);
    append_bytes(regions_.bytes, probe::Region{.bytes = byte_count(*argument),
                                               .log_start = map_.regions()[region].start,
                                               .log_number = region});
  }
}

void ProbeMemory::prepare(DeviceProgram& program, const Run& run) {
  logs_.clear();
  status_buffer_->write(Bytes(sizeof(probe::Status)));
  block_buffer_->write(Bytes(plan_.slots() * sizeof(probe::Block)));
  // The last run's seats would pass for this one's.
  seat_buffer_->set_all_bits();
  StructArgument settings{.pointers = {{offsetof(probe::Settings, status), status_buffer_.get()},
                                       {offsetof(probe::Settings, blocks), block_buffer_.get()},
                                       {offsetof(probe::Settings, seats), seat_buffer_.get()},
                                       {offsetof(probe::Settings, warps), &logs_.table()},
                                       {offsetof(probe::Settings, words), &logs_.words()}}};
  const ptx::RegionTable& table = pass_.region_table();
  append_bytes(settings.bytes,
               probe::Settings{.block_stride = plan_.block_stride(),
                               .inverse_stride = 1 / static_cast<double>(plan_.block_stride()),
                               .focus = plan_.focus(),
                               .spread = SamplePlan::kSpread,
                               .highest_rank = logs_.highest_rank(),
                               .time_limit_ns = static_cast<probe::I64>(run.time_limit_seconds * 1e9),
                               .notes_faults = run.notes_faults ? 1U : 0U,
                               .keeps_barriers = run.keeps_barriers ? 1U : 0U,
                               .region_count = table.size(),
                               .unknown_region = table.is_open_ended() ? probe::kAnywhere : probe::kNowhere});
  program.set_variable("warpglass_settings", settings);
  program.set_variable("warpglass_regions", regions_);
}

void ProbeMemory::collect() {
  status_ = std::make_unique<probe::Status>();
  status_buffer_->read(0, std::as_writable_bytes(std::span(status_.get(), 1)));
  blocks_ = read_items<probe::Block>(*block_buffer_, plan_.slots());
}

const ptx::RegionTable::Entry* ProbeMemory::variable_entry(std::uint32_t index) const {
  const auto& variables = pass_.region_table().variables();
  const auto entry = std::ranges::find(variables, index, &ptx::RegionTable::Entry::index);
  return entry != variables.end() ? &*entry : nullptr;
}

std::string ProbeMemory::assertion_text(const probe::Fault& fault) const {
  std::string text;
  const auto* entry = variable_entry(fault.region);
  if (entry == nullptr) return "…";
  const std::vector<ptx::InitialValue>& letters = entry->variable->initial;
  for (auto i = static_cast<std::size_t>(fault.offset);
       i < letters.size() && letters[i].value.bits != 0 && text.size() < kMaxConditionLength; ++i)
    text += static_cast<char>(letters[i].value.bits);
  return text;
}

Finding ProbeMemory::access_fault(const probe::Fault& fault, ThreadName thread) const {
  const Site& site = pass_.empty_log().sites.at(fault.place);
  BadAccess bad{.kind = site.kind, .bytes = site.bytes, .offset = fault.offset};
  if (fault.region != probe::kNowhere) {
    const auto* entry = variable_entry(fault.region);
    const MemoryRegion& region = map_.regions().at(
        entry != nullptr ? entry->log_number : buffer_regions_.at(fault.region - probe::kFirstBuffer));
    bad.target = (space_of(region.start) == MemorySpace::Shared ? "shared array " : "") + region.name;
    bad.target_bytes = region.bytes;
  }
  return thread_fault(bad.finding_kind(), known_line(site.line), thread, request_.launch, bad.deed());
}

std::optional<Finding> ProbeMemory::fault() const {
  if (status_->fault_count == 0) return {};
  const probe::Fault& fault = *std::ranges::max_element(status_->faults, {}, &probe::Fault::precedence);
  const LaunchConfig& launch = request_.launch;
  const ThreadName thread{index_at(fault.block, launch.grid), index_at(fault.thread, launch.block)};
  const auto blame = [&](FindingKind kind, const std::string& deed) {
    return thread_fault(kind, known_line(fault.place), thread, launch, deed);
  };
  switch (fault.kind) {
    case probe::FaultKind::Access: return access_fault(fault, thread);
    case probe::FaultKind::Assertion:
      return blame(FindingKind::AssertionFailed, fmt::format("fails assert({})", assertion_text(fault)));
    case probe::FaultKind::Trap: return blame(FindingKind::DeviceFault, "stops the kernel with a trap");
    case probe::FaultKind::Timeout: break;
  }
  return blame(
      FindingKind::Timeout,
      fmt::format("was still running after {:g} s, so a probe stopped it: a loop may never end, or the "
                  "launch needs more time",
                  request_.timeout_seconds));
}

AccessLog ProbeMemory::access_log() const {
  AccessLog log = pass_.empty_log();
  BlockSample sample(plan_);
  for (BlockEvents& block : logs_.read_blocks(log.sites)) {
    block.cut_short = block.cut_warps != 0 || blocks_[block.slot].cut_short != 0;
    sample.add(std::move(block));
  }
  sample.write_into(log);
  map_.name_regions(log);
  return log;
}

ThreadLog ProbeMemory::thread_log(bool with_times) const {
  const LaunchConfig& launch = request_.launch;
  const std::uint64_t per_block = volume(launch.block);
  const auto seats = read_items<probe::Seat>(*seat_buffer_, plan_.slots() * per_block);
  ThreadLog log{.has_warps = true,
                .has_sms = !simulated_,
                .has_times = with_times && !simulated_,
                .block_stride = plan_.block_stride()};
  const std::uint64_t first_ns =
      ~std::ranges::max(blocks_, {}, &probe::Block::inverted_start_ns).inverted_start_ns;
  const std::vector<ThreadRecord> seated = seated_threads(launch.block);
  log.threads.reserve(seats.size());
  for (std::uint64_t slot = 0; slot < blocks_.size(); ++slot) {
    const std::uint64_t number = slot * log.block_stride;
    const std::uint64_t start_ns = ~blocks_[slot].inverted_start_ns;
    BlockRecord& block =
        log.blocks.emplace_back(BlockRecord{index_at(number, launch.grid), blocks_[slot].turn});
    if (log.has_times) {
      block.start_ns = start_ns - first_ns;
      block.end_ns = std::max<std::uint64_t>(blocks_[slot].end_ns, start_ns) - first_ns;
    }
    for (std::uint64_t local = 0; local < per_block; ++local) {
      const probe::Seat& seat = seats[slot * per_block + local];
      if (seat.lane >= kWarpSize) {
        throw Error("The device returned no valid record for thread {} of block {}, so nothing is shown.",
                    local, index_text(block.index, launch.grid));
      }
      ThreadRecord& thread = log.threads.emplace_back(seated[local]);
      thread.global_id = number * per_block + local;
      thread.start_delay_ns = log.has_times ? seat.start_ns - static_cast<std::uint32_t>(start_ns) : 0;
      thread.warp = seat.warp;
      thread.lane = seat.lane;
      thread.sm = log.has_sms ? seat.sm : 0;
    }
  }
  return log;
}

}  // namespace warpglass
