#pragma once

#include <filesystem>
#include <future>
#include <thread>

#include "app/session/launch_result.hpp"

namespace warpglass {

/// Writes thread records on a thread of its own, since they can run to hundreds of megabytes.
/// Destroying it early cancels the export and leaves any earlier file as it was.
class CsvExport {
 public:
  CsvExport(std::shared_ptr<const LaunchResult> result, std::filesystem::path path);

  struct Outcome {
    bool saved = false;
    std::string message;
  };
  /// Null while it is still writing.
  const Outcome* outcome() const;

 private:
  std::shared_future<Outcome> outcome_;
  std::jthread thread_;
};

}  // namespace warpglass
