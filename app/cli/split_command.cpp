#include "app/cli/commands.hpp"

namespace warpglass {

Action define_split(CLI::App& /*command*/) {
  return [](const CommonOptions&) { return ExitStatus::CannotRun; };
}

}  // namespace warpglass
