#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace warpglass {

/// How to reach a worker elsewhere. It comes from the command line or the dialog, and is never stored.
struct RemoteSpec {
  std::string destination;            ///< As ssh takes it. Empty for a launcher on this machine.
  std::vector<std::string> launcher;  ///< Runs the worker, as srun does. Empty for none.
  std::string worker;                 ///< Its path there. Empty for the default.
  std::vector<std::string> ssh{"ssh"};

  bool operator==(const RemoteSpec&) const = default;
};

/// A spec as it is typed.
struct RemoteText {
  std::string destination;
  std::string launcher;
  std::string worker;
  std::string ssh;
};

/// Throws with what is wrong.
RemoteSpec parse_remote(const RemoteText& text);
/// What parses to `spec`.
RemoteText text_of(const RemoteSpec& spec);

/// What its devices' ids start with: the destination, or else the launcher's name.
std::string remote_name(const RemoteSpec& spec);

/// The arguments of the local process whose stdin and stdout lead to the relay.
std::vector<std::string> remote_command(const RemoteSpec& spec, const std::string& local_worker_path);

/// Splits at spaces, and heeds '…', "…" and \ as a POSIX shell does. It expands nothing.
std::vector<std::string> split_command(std::string_view text);

/// One word for sh, csh and fish alike.
std::string shell_word(std::string_view word);

}  // namespace warpglass
