#include "core/backends/simulator/machine/context.hpp"

#include <fmt/format.h>

#include "core/model/text.hpp"

namespace warpglass::sim {

std::optional<std::uint32_t> Context::line_of(const Operation& operation) const {
  std::uint32_t line = operation.line;
  for (const Frame* callee = frame; line == 0 && callee->caller != nullptr; callee = callee->caller) {
    line = callee->caller->routine->code[callee->call_pc].line;
  }
  return line != 0 ? std::optional(line) : std::nullopt;
}

void Context::fail(FindingKind kind, const Operation& operation, unsigned lane, std::string_view deed) const {
  const LaunchConfig& launch = grid.request.launch;
  const std::optional<std::uint32_t> line = line_of(operation);
  throw Fault{{.kind = kind,
               .line = line,
               .message = fmt::format("{} {} of block {} {}.",
                                      line ? fmt::format("On line {}, thread", *line) : "Thread",
                                      index_text(thread_index(lane), launch.block),
                                      index_text(block_index(), launch.grid), deed)}};
}

}  // namespace warpglass::sim
