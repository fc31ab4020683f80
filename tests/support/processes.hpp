#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

namespace warpglass::test {

using Environment = std::map<std::string, std::string>;

struct Finished {
  int status = 0;
  std::string out;
  std::string err;
};

Finished run_program(const std::vector<std::string>& command, const Environment& extra = {});

/// The built `warpglass`, with these arguments.
std::vector<std::string> warpglass_command(std::vector<std::string> arguments);

/// The live workers that `parent` started.
std::vector<int> workers_of(int parent);
bool is_running(int process);

/// Polls until `condition` holds. False if it still does not after a time that only a hang can take.
bool eventually(const std::function<bool()>& condition);

}  // namespace warpglass::test
