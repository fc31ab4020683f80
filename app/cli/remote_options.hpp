#pragma once

#include <CLI/CLI.hpp>

#include "core/worker/remote/remotes.hpp"

namespace warpglass {

/// `--remote` and the flags that go with it.
class RemoteOptions {
 public:
  /// To `command` alone.
  void add_to(CLI::App& command);
  /// To `command` and every command under it.
  void add_throughout(CLI::App& command);

  /// Starts connecting and returns. It starts nothing unless every one is well formed.
  void connect(Remotes& remotes) const;

 private:
  std::vector<std::string> destinations_;
  std::optional<std::string> launcher_;
  std::string worker_;
  std::string ssh_;
};

/// Waits until each is connected or has failed, and tells of waits and banners on stderr.
void await_remotes(const Remotes& remotes);

/// Throws for the first that failed, so that a command never runs here what was meant for there.
void require_remotes(const Remotes& remotes);

}  // namespace warpglass
