#pragma once

#include <span>
#include <string>

// The two other jobs of warpglass-worker. Each returns its exit status.
namespace warpglass {

/// Starts and kills workers on this machine for the client on stdin and stdout. So all of a remote's workers
/// share one login and one job, and one that crashes costs no new place in the queue.
int run_relay();

/// Runs `command` away from any terminal, and stops it and all that it started once the client is gone. A job
/// that is still queued reads no input, and would otherwise never learn of that.
int run_guarded(std::span<const std::string> command, bool announces_queue);

}  // namespace warpglass
