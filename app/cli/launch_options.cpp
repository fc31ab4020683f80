#include "app/cli/launch_options.hpp"

#include <cmath>

#include "core/analysis/coverage.hpp"
#include "core/model/error.hpp"
#include "core/model/text.hpp"
#include "core/source/source_loader.hpp"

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

bool names_file(const std::string& source) {
  if (std::ranges::count(examples(), source, &Example::name) > 0) return false;
  std::error_code unreadable;
  return source.find_first_of("./") != std::string::npos || std::filesystem::exists(source, unreadable);
}

LaunchForm file_form(const LaunchOptions& options) {
  FileLaunch file{.source = load_source(options.source),
                  .kernel = options.kernel.value_or(""),
                  .arguments = parse_arguments(options.arguments),
                  .forgiving = options.forgiving};
  if (options.grid) file.grid = parse_extent(*options.grid, "--grid");
  if (options.block) file.block = parse_extent(*options.block, "--block");
  if (options.shared_bytes) file.shared_bytes = parse_count(*options.shared_bytes, "--shared-bytes");
  LaunchForm form{.file = std::move(file),
                  .path = std::filesystem::absolute(options.source),
                  .grid_follows_data = options.data && !options.grid,
                  .timeout_seconds = options.timeout_seconds};
  if (options.data) {
    form.data = parse_extent(*options.data, "--data");
    if (const auto problem = data_size_problem(*form.data)) throw Error("{}", *problem);
  }
  return form;
}

}  // namespace

LaunchForm form_from(const LaunchOptions& options) {
  if (std::isnan(options.timeout_seconds) || options.timeout_seconds <= 0 ||
      options.timeout_seconds > kLongestTimeoutSeconds) {
    throw Error("--timeout must be above 0 and at most {} seconds, not {}.", kLongestTimeoutSeconds,
                options.timeout_seconds);
  }
  if (names_file(options.source)) return file_form(options);
  const Example& example = find_example(options.source);
  if (options.kernel && *options.kernel != example.kernel) {
    throw Error("{} has no kernel \"{}\". Its kernel is {}.", example.name, *options.kernel, example.kernel);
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
