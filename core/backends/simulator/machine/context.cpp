#include "core/backends/simulator/machine/context.hpp"

#include "core/model/faults.hpp"

namespace warpglass::sim {

std::optional<std::uint32_t> Context::line_of(const Operation& operation) const {
  std::uint32_t line = operation.line;
  for (const Frame* callee = frame; line == 0 && callee->caller != nullptr; callee = callee->caller) {
    line = callee->caller->routine->code[callee->call_pc].line;
  }
  return known_line(line);
}

Finding Context::blame(FindingKind kind, const Operation& operation, unsigned lane,
                       std::string_view deed) const {
  return thread_fault(kind, line_of(operation), {block_index(), thread_index(lane)}, grid.request.launch,
                      deed);
}

void Context::fail(FindingKind kind, const Operation& operation, unsigned lane, std::string_view deed) const {
  throw Fault{blame(kind, operation, lane, deed)};
}

}  // namespace warpglass::sim
