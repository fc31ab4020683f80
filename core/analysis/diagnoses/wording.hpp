#pragma once

#include <fmt/format.h>

#include "core/analysis/diagnoses/touch.hpp"
#include "core/model/text.hpp"
#include "core/model/trace.hpp"

namespace warpglass::diagnosis {

/// Names a traced launch's threads and memory as its kernel's author would.
class Wording {
 public:
  /// The trace must have an access log.
  explicit Wording(const Trace& traced)
      : trace(traced), log(traced.accesses.value()), launch(traced.request.launch) {}

  ThreadName name(Touch touch) const;
  /// "thread 5 of block (1, 2)"
  std::string thread(Touch touch) const;
  /// "threads 0 and 5 of block 1", or each with its own block.
  std::string threads(Touch a, Touch b) const;

  /// The buffer's own, or for a shared array what the instruction takes.
  std::uint32_t element_bytes(const MemoryRegion& region, const Site& site) const;
  /// "out[37]", "out[-1]", "points[3].x", or "count" for a lone shared value.
  std::string element(const MemoryRegion& region, std::int64_t offset, const Site& site) const;
  std::string element(std::uint32_t address, const Site& site) const;

  /// Whichever fits the kernel's language.
  std::string_view in_language(std::string_view cuda, std::string_view opencl) const;
  std::string_view barrier() const { return in_language("__syncthreads()", "barrier()"); }

  /// A finding that points at these threads, and at the line, event and address of the first.
  Finding finding(FindingKind kind, Severity severity, std::initializer_list<Touch> touches) const;

  const Trace& trace;
  const AccessLog& log;
  const LaunchConfig& launch;
};

/// "reads", "writes" or "atomically updates"
std::string_view verb_of(const Site& site);
/// " on line 7", or nothing for code with no line.
std::string on_line(std::uint32_t line);
/// "On line 7, CLAUSE."
std::string sentence(std::uint32_t line, std::string clause);

/// The name of a whole-number argument whose value lies in this range, with that value.
std::optional<std::pair<std::string, std::uint64_t>> size_argument(const LaunchRequest& request,
                                                                   std::uint64_t least, std::uint64_t most);

}  // namespace warpglass::diagnosis
