#pragma once

#include <reproc++/reproc.hpp>
#include <vector>

#include "core/worker/remote/descriptor.hpp"
#include "core/worker/worker_link.hpp"

namespace warpglass {

/// A process on a given stdin and stdout, of whose stderr the end is kept.
class ChildProcess {
 public:
  /// When this is destroyed, the process has `grace` to end before it is killed.
  ChildProcess(const std::vector<std::string>& command, const Descriptor& input, const Descriptor& output,
               std::chrono::milliseconds grace = {});

  /// Call it often, since a full pipe would stop the process. True if it printed more.
  bool collect_messages();
  const std::string& messages() const { return messages_; }
  /// Nothing while it runs.
  std::optional<WorkerEnd> end(std::chrono::milliseconds wait = {});

 private:
  reproc::process process_;
  std::string messages_;
};

}  // namespace warpglass
