#include <bit>

#include "core/experiments/memory/sandbox.hpp"

namespace warpglass::memory {
namespace {

Call allocation(const char* name, std::uint64_t bytes) {
  return {.kind = CallKind::Allocate, .name = name, .bytes = bytes};
}
Call freeing(const char* name) {
  return {.kind = CallKind::Free, .name = name};
}
Call writing(const char* name, std::int32_t value) {
  return {.kind = CallKind::Write, .name = name, .value = value};
}
Call reading(const char* name) {
  return {.kind = CallKind::Read, .name = name};
}

std::vector<Call> fragmenting_script() {
  std::vector<Call> calls{{.kind = CallKind::OpenPool, .name = "pool", .bytes = 12 * kMebibyte}};
  for (const char* name : {"a", "b", "c", "d", "e", "f"}) calls.push_back(allocation(name, 2 * kMebibyte));
  for (const char* name : {"a", "c", "e"}) calls.push_back(freeing(name));
  calls.push_back(allocation("g", 4 * kMebibyte));
  return calls;
}

}  // namespace

std::uint64_t impossible_bytes(const Origin& origin) {
  return std::max(kMebibyte * kMebibyte, std::bit_ceil(origin.memory_bytes) * 2);
}

// Each ends on the call that makes its point.
std::vector<Call> script_of(Scenario scenario, const Origin& origin) {
  constexpr std::uint64_t kLeaked = 8 * kMebibyte;
  switch (scenario) {
    case Scenario::Neighbours:
      return {allocation("a", 100), allocation("b", 1000), allocation("c", 600), allocation("d", 2000),
              freeing("b")};
    case Scenario::Fragmentation: return fragmenting_script();
    case Scenario::TooLarge: return {allocation("a", 4096), allocation("b", impossible_bytes(origin))};
    case Scenario::Leak:
      return {allocation("a", kLeaked), allocation("a", kLeaked), allocation("a", kLeaked),
              allocation("a", kLeaked)};
    case Scenario::DoubleFree:
      return {allocation("a", 4096), allocation("b", 4096), freeing("b"), freeing("b")};
    case Scenario::UseAfterFree:
      return {allocation("a", 4096), allocation("b", 4096), writing("b", 111), freeing("b"),
              reading("b"),          allocation("c", 4096), writing("c", 222), reading("b")};
    case Scenario::Empty: break;
  }
  return {};
}

}  // namespace warpglass::memory
