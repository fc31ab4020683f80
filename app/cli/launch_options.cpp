#include "app/cli/launch_options.hpp"

#include <cmath>

#include "core/model/error.hpp"
#include "core/model/text.hpp"

namespace warpglass {
namespace {

constexpr double kLongestTimeoutSeconds = 86'400;

ArgumentTexts parse_arguments(const std::vector<std::string>& assignments) {
  ArgumentTexts texts;
  for (const std::string& assignment : assignments) {
    const auto equals = assignment.find('=');
    if (equals == std::string::npos || equals == 0)
      throw Error("--arg takes NAME=VALUE, such as n=400, not \"{}\".", assignment);
    if (!texts.emplace(assignment.substr(0, equals), assignment.substr(equals + 1)).second) {
      throw Error("--arg {} is given twice.", assignment.substr(0, equals));
    }
  }
  return texts;
}

}  // namespace

LaunchForm form_from(const LaunchOptions& options) {
  const Example& example = find_example(options.source);
  if (options.kernel && *options.kernel != example.kernel) {
    throw Error("{} has no kernel \"{}\". Its kernel is {}.", example.name, *options.kernel, example.kernel);
  }
  if (std::isnan(options.timeout_seconds) || options.timeout_seconds <= 0 ||
      options.timeout_seconds > kLongestTimeoutSeconds) {
    throw Error("--timeout must be above 0 and at most {} seconds, not {}.", kLongestTimeoutSeconds,
                options.timeout_seconds);
  }
  LaunchForm form = default_form(example);
  form.timeout_seconds = options.timeout_seconds;
  form.arguments = parse_arguments(options.arguments);
  if (options.grid) form.launch.grid = parse_extent(*options.grid, "--grid");
  if (options.block) form.launch.block = parse_extent(*options.block, "--block");
  if (options.shared_bytes) form.launch.shared_bytes = parse_count(*options.shared_bytes, "--shared-bytes");
  form.grid_follows_data = !options.grid;

  // The example's own data size goes with its own launch, unless its kernel needs one.
  if ((options.grid || options.block) && example.length_argument.empty()) form.data.reset();
  if (const auto length = form.arguments.find(example.length_argument); length != form.arguments.end()) {
    if (options.data) throw Error("Give the length once: as --data or as --arg {}.", length->first);
    form.data = Dim3{parse_count(length->second, length->first)};
    form.arguments.erase(length);
  }
  if (options.data) form.data = parse_extent(*options.data, "--data");
  return form;
}

}  // namespace warpglass
