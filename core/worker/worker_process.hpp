#pragma once

#include <chrono>
#include <functional>
#include <reproc++/reproc.hpp>

#include "core/model/error.hpp"
#include "core/worker/protocol.hpp"

namespace warpglass {

using Seconds = std::chrono::duration<double>;

struct WorkerOptions {
  std::vector<std::string> command;
  /// A live worker acknowledges a request at once, so silence this long means that it hangs.
  Seconds answer_limit{5};
  /// For each step around the kernel: starting the driver and compiling, or collecting results.
  Seconds step_limit{30};
  /// Asked several times a second while waiting. True abandons the wait with `WorkerCancelled`.
  std::function<bool()> cancelled;
};

/// The worker that lies beside this program.
WorkerOptions local_worker();

class WorkerSilent : public Error {
 public:
  using Error::Error;
};

/// It ended on a signal of its own making.
class WorkerCrashed : public Error {
 public:
  using Error::Error;
};

class WorkerCancelled : public Error {
 public:
  using Error::Error;
};

/// A running worker as a channel on which no wait is endless. Destroying it kills the worker.
class WorkerProcess final : public Channel {
 public:
  explicit WorkerProcess(const WorkerOptions& options);

  /// From now on, reads and writes throw `WorkerSilent` after `limit` without progress.
  void set_patience(Seconds limit) { patience_ = limit; }
  void read(std::span<std::byte> bytes) override;
  void write(std::span<const std::byte> bytes) override;

  /// How the worker ended, in a sentence, or nothing while it runs.
  std::optional<std::string> obituary(reproc::milliseconds wait = {});

 private:
  void wait_for(int event);
  void collect_diagnostics();
  [[noreturn]] void report_lost_link();

  std::function<bool()> cancelled_;
  Seconds patience_;
  reproc::process process_;
  std::string last_diagnostics_;
  bool crashed_ = false;
};

}  // namespace warpglass
