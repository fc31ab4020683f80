#include "app/session/launch_form.hpp"

#include "core/analysis/coverage.hpp"
#include "core/model/error.hpp"

namespace warpglass {

LaunchForm default_form(const Example& example) {
  return {.example = &example, .launch = example.launch, .data = example.data, .grid_follows_data = true};
}

LaunchConfig effective_launch(const LaunchForm& form) {
  LaunchConfig launch = form.launch;
  if (form.data && form.grid_follows_data) launch.grid = covering_grid(*form.data, launch.block);
  return launch;
}

LaunchRequest make_request(const LaunchForm& form, Api api) {
  if (api == Api::OpenCl && form.launch.shared_bytes > 0) {
    throw Error("OpenCL gives dynamic shared memory only to a __local argument, and {} has none.",
                form.example->name);
  }
  ArgumentTexts arguments = form.arguments;
  if (form.data) {
    if (const auto problem = data_size_problem(*form.data)) throw Error("{}", *problem);
    if (!form.example->length_argument.empty()) {
      if (rank(*form.data) > 1 || rank(form.launch.grid) > 1 || rank(form.launch.block) > 1) {
        throw Error("{} indexes by x alone, so its grid, block and data have one dimension.",
                    form.example->name);
      }
      arguments[std::string(form.example->length_argument)] = std::to_string(form.data->x);
    }
  }
  LaunchRequest request = example_request(*form.example, api, effective_launch(form), arguments);
  request.timeout_seconds = form.timeout_seconds;
  return request;
}

}  // namespace warpglass
