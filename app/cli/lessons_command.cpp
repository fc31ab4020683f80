#include "app/cli/commands.hpp"

namespace warpglass {

Action define_lessons(CLI::App& /*command*/) {
  return [](const CommonOptions&) { return ExitStatus::CannotRun; };
}

}  // namespace warpglass
