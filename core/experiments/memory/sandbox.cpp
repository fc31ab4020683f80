#include "core/experiments/memory/sandbox.hpp"

namespace warpglass::memory {

std::uint64_t bytes_in(std::span<const Block> blocks, BlockState state) {
  std::uint64_t bytes = 0;
  for (const Block& block : blocks) bytes += block.state == state ? block.bytes : 0;
  return bytes;
}

std::uint64_t held_bytes(std::span<const Block> blocks) {
  return bytes_in(blocks, BlockState::Live) + bytes_in(blocks, BlockState::Leaked);
}

std::vector<Range> pool_gaps(std::uint64_t pool_bytes, std::span<const Block> blocks) {
  std::vector<Range> used;
  for (const Block& block : blocks) {
    if (block.takes_memory()) used.push_back({block.pointer, rounded_up(block.bytes, kPoolAlignment)});
  }
  return free_ranges({0, pool_bytes}, used);
}

PoolRoom room_in_pool(std::uint64_t pool_bytes, std::span<const Block> blocks) {
  PoolRoom room;
  for (const Range gap : pool_gaps(pool_bytes, blocks)) {
    room.free_bytes += gap.bytes;
    room.largest_gap = std::max(room.largest_gap, gap.bytes);
  }
  return room;
}

Sandbox::Sandbox(Workshop& workshop, Scenario scenario)
    : memory_(workshop.memory()),
      journal_{.origin = workshop.origin(),
               .scenario = scenario,
               .cap_bytes = std::min(workshop.allowance(), kLargestCap),
               .free_at_start = memory_.free_bytes()} {
  for (const Call& call : script_of(scenario, journal_.origin)) make(call);
}

Sandbox::~Sandbox() {
  if (pool_ != 0) {
    memory_.release(pool_);
    return;
  }
  for (const Block& block : blocks_) {
    if (block.takes_memory()) memory_.release(block.pointer);
  }
}

void Sandbox::make(const Call& call) {
  if (journal_.steps.size() >= kMostCalls) throw Error("The sandbox takes at most {} calls.", kMostCalls);
  Step step;
  switch (call.kind) {
    case CallKind::OpenPool: step = open_pool(call); break;
    case CallKind::Allocate: step = pool_ != 0 ? take_from_pool(call) : allocate(call); break;
    case CallKind::Free: step = release(call); break;
    case CallKind::Write:
    case CallKind::Read: step = copy(call); break;
  }
  step.free_bytes = memory_.free_bytes();
  step.blocks = blocks_;
  journal_.steps.push_back(std::move(step));
}

Block* Sandbox::variable(std::string_view name) {
  const auto found = std::ranges::find_if(
      blocks_, [&](const Block& block) { return block.name == name && block.state != BlockState::Leaked; });
  return found == blocks_.end() ? nullptr : &*found;
}

Block& Sandbox::known_variable(std::string_view name) {
  if (Block* block = variable(name)) return *block;
  throw Error("The sandbox has no pointer {}.", name);
}

bool Sandbox::is_over_cap(std::uint64_t bytes) const {
  return bytes > journal_.cap_bytes - held_bytes(blocks_);
}

Step Sandbox::open_pool(const Call& call) {
  if (!journal_.steps.empty()) throw Error("A pool can be opened only by the first call.");
  if (is_over_cap(call.bytes)) throw Error("The device has too little free memory for the pool.");
  const Allocated pool = memory_.allocate(call.bytes);
  require(pool.status);
  pool_ = pool.pointer;
  journal_.pool_bytes = call.bytes;
  return {.call = call, .status = pool.status, .effect = Effect::PoolOpened, .pointer = pool_};
}

Step Sandbox::allocate(const Call& call) {
  const bool is_impossible = call.bytes >= impossible_bytes(journal_.origin);
  if (!is_impossible && is_over_cap(call.bytes)) return {.call = call, .effect = Effect::OverCap};
  const Allocated result = memory_.allocate(call.bytes);
  Step step{.call = call, .status = result.status, .pointer = result.pointer};
  if (!result.status.ok()) {
    step.effect = is_impossible ? Effect::TooLarge : Effect::Refused;
  } else if (is_impossible) {
    memory_.release(result.pointer);
    step.effect = Effect::Deferred;
  }
  assign(step);
  return step;
}

Step Sandbox::take_from_pool(const Call& call) {
  if (call.bytes == 0) throw Error("A block of a pool has at least one byte.");
  const std::uint64_t bytes = rounded_up(call.bytes, kPoolAlignment);
  const std::vector<Range> gaps = pool_gaps(journal_.pool_bytes, blocks_);
  const auto gap = std::ranges::find_if(gaps, [&](Range range) { return range.bytes >= bytes; });
  Step step{.call = call, .status = {.outcome = CallOutcome::Succeeded}};
  if (gap != gaps.end()) {
    step.pointer = gap->start;
  } else {
    step.status.outcome = CallOutcome::Failed;
    const bool is_enough_free = room_in_pool(journal_.pool_bytes, blocks_).free_bytes >= bytes;
    step.effect = is_enough_free ? Effect::Fragmented : Effect::PoolFull;
  }
  assign(step);
  return step;
}

/// Stores what an allocation returned in its variable, whatever that held.
void Sandbox::assign(Step& step) {
  const bool got_memory = step.effect == Effect::Allocated && step.call.bytes > 0;
  if (Block* old = variable(step.call.name); old != nullptr && old->state == BlockState::Live) {
    old->state = BlockState::Leaked;
    if (got_memory) step.effect = Effect::Leaked;
  } else if (old != nullptr) {
    blocks_.erase(blocks_.begin() + (old - blocks_.data()));
  }
  for (const Block& block : blocks_) {
    if (!got_memory || step.effect == Effect::Leaked) break;
    if (block.state != BlockState::Dangling || block.pointer != step.pointer) continue;
    step.effect = Effect::Reused;
    step.other = block.name;
  }
  blocks_.push_back(got_memory ? Block{step.call.name, step.pointer, step.call.bytes, BlockState::Live}
                               : Block{.name = step.call.name});
}

Step Sandbox::release(const Call& call) {
  const Block freed = known_variable(call.name);
  const auto owner = std::ranges::find_if(blocks_, [&](const Block& block) {
    return freed.state != BlockState::Null && block.takes_memory() && block.pointer == freed.pointer;
  });
  Step step{.call = call, .effect = Effect::DoubleFree, .pointer = freed.pointer};
  if (pool_ == 0) {
    step.status = memory_.release(freed.pointer);
  } else {
    const bool is_valid = owner != blocks_.end() || freed.state == BlockState::Null;
    step.status.outcome = is_valid ? CallOutcome::Succeeded : CallOutcome::Failed;
  }
  if (step.status.outcome == CallOutcome::Withheld) step.effect = Effect::Undefined;
  if (!step.status.ok()) return step;
  if (owner == blocks_.end()) {
    step.effect = Effect::FreedNull;
    return step;
  }
  step.effect = freed.state == BlockState::Live ? Effect::Freed : Effect::FreedAnother;
  if (step.effect == Effect::FreedAnother) step.other = owner->name;
  if (owner->state == BlockState::Leaked) {
    blocks_.erase(owner);
  } else {
    owner->state = BlockState::Dangling;
  }
  return step;
}

Step Sandbox::copy(const Call& call) {
  if (pool_ != 0) throw Error("The sandbox makes no copies in a pool.");
  const Block& through = known_variable(call.name);
  Step step{.call = call, .effect = Effect::CopyRefused, .pointer = through.pointer};
  std::int32_t value = call.value;
  const auto bytes = std::as_writable_bytes(std::span(&value, 1));
  step.status = call.kind == CallKind::Write ? memory_.write(through.pointer, bytes)
                                             : memory_.read(through.pointer, bytes);
  if (step.status.outcome == CallOutcome::Withheld) step.effect = Effect::Undefined;
  if (!step.status.ok()) return step;
  if (call.kind == CallKind::Read) step.value_read = value;
  step.effect = through.state == BlockState::Live ? Effect::Copied : Effect::CopiedStale;
  for (const Block& block : blocks_) {
    const bool holds_address =
        through.pointer >= block.pointer && through.pointer - block.pointer < block.bytes;
    if (step.effect != Effect::CopiedStale || !block.takes_memory() || !holds_address) continue;
    step.effect = Effect::CopiedAnother;
    step.other = block.name;
  }
  return step;
}

}  // namespace warpglass::memory
