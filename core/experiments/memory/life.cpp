#include "core/experiments/memory/life.hpp"

#include <bit>
#include <numeric>

namespace warpglass::memory {

Life live_one_allocation(Workshop& workshop) {
  DeviceMemory& memory = workshop.memory();
  // Loaded first, so that its code does not count against the allocation.
  workshop.program("square", "square");
  std::array<std::int32_t, kLifeValues> host{};
  std::iota(host.begin(), host.end(), 1);
  DevicePointer pointer = 0;
  Life life{.origin = workshop.origin(),
            .host_array_address = std::bit_cast<std::uintptr_t>(host.data()),
            .host_pointer_address = std::bit_cast<std::uintptr_t>(&pointer)};
  const auto look = [&](LifeStage stage, const CallStatus& status) {
    if (stage != LifeStage::Declared) require(status);
    const bool is_written = stage >= LifeStage::CopiedIn && stage < LifeStage::Freed;
    life.steps.push_back(
        {.stage = stage,
         .status = status,
         .pointer = pointer,
         .host = {host.begin(), host.end()},
         .device = is_written ? read_values(memory, pointer, host.size()) : std::vector<std::int32_t>(),
         .free_bytes = memory.free_bytes()});
  };

  look(LifeStage::Declared, {});
  const Allocated allocated = memory.allocate(sizeof host);
  pointer = allocated.pointer;
  look(LifeStage::Allocated, allocated.status);
  look(LifeStage::CopiedIn, memory.write(pointer, std::as_bytes(std::span(host))));
  workshop.run("square", {.block = {kLifeValues}}, workshop.arguments(std::span(&pointer, 1), {}));
  look(LifeStage::Squared, memory.synchronize());
  look(LifeStage::CopiedOut, memory.read(pointer, std::as_writable_bytes(std::span(host))));
  look(LifeStage::Freed, memory.release(pointer));
  life.verified = std::ranges::equal(host, life.steps.front().host, {}, {},
                                     [](std::int32_t value) { return value * value; });
  return life;
}

}  // namespace warpglass::memory
