#pragma once

#include <fmt/format.h>

#include "core/analysis/diagnoses/touch.hpp"
#include "core/model/text.hpp"
#include "core/model/trace.hpp"

namespace warpglass::diagnosis {

/// Names a traced launch's threads and memory as its kernel's author would.
class Wording {
 public:
  /// The trace must have an access log. If its tree has one, that is the one in use.
  explicit Wording(const Trace& traced);

  /// The same, with `launch` as that of this block's grid. Names of threads are right without it.
  Wording in_grid_of(std::uint32_t block) const;
  std::uint32_t grid_of(Touch touch) const { return log.blocks[touch.block].grid; }
  /// With dynamic shared memory at the size that `launch` gives it.
  MemoryRegion region(std::size_t position) const;
  /// What figures from the log cover.
  std::string coverage() const;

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
  const LaunchTree* tree;  ///< Null unless `log` is the tree's.
  const AccessLog& log;
  const LaunchConfig& launch;
  bool is_whole;  ///< Every block of every grid is in the log to its end.

 private:
  Wording(const Wording& other, const LaunchConfig& grid)
      : trace(other.trace), tree(other.tree), log(other.log), launch(grid), is_whole(other.is_whole) {}
};

const LaunchConfig& shape_of_grid(const Trace& trace, std::uint32_t id);
/// "launch 3 (fill)" or "the host's launch"
std::string grid_text(const Trace& trace, std::uint32_t id);
/// "thread 5 of block (1, 2)", and for a child's " in launch 3 (fill)".
std::string thread_text(const Trace& trace, const ThreadName& name);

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
