#include "core/analysis/launch_code.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace warpglass {
namespace {

std::string dim3_code(Dim3 extent) {
  switch (rank(extent)) {
    case 1: return std::to_string(extent.x);
    case 2: return fmt::format("dim3({}, {})", extent.x, extent.y);
    default: return fmt::format("dim3({}, {}, {})", extent.x, extent.y, extent.z);
  }
}

std::vector<std::string> argument_names(const LaunchRequest& request) {
  std::vector<std::string> names;
  names.reserve(request.arguments.size() + 1);
  for (const Argument& argument : request.arguments) {
    const Parameter& parameter = argument.parameter;
    // The members of a struct share its position.
    if (parameter.kind != ArgumentKind::Variable && parameter.position == names.size())
      names.push_back(parameter.name.substr(0, parameter.name.find('.')));
  }
  if (request.records_threads) names.emplace_back("log");
  return names;
}

}  // namespace

std::string cuda_launch_head(std::string_view kernel, const LaunchConfig& launch) {
  const std::string shared = launch.shared_bytes > 0 ? fmt::format(", {}", launch.shared_bytes) : "";
  return fmt::format("{}<<<{}, {}{}>>>", kernel, dim3_code(launch.grid), dim3_code(launch.block), shared);
}

std::string cuda_launch_code(const LaunchRequest& request) {
  return fmt::format("{}({});\n", cuda_launch_head(request.kernel, request.launch),
                     fmt::join(argument_names(request), ", "));
}

std::string opencl_launch_code(const LaunchRequest& request) {
  const LaunchConfig& launch = request.launch;
  const int dimensions = std::max(rank(launch.grid), rank(launch.block));
  std::vector<std::uint64_t> global;
  std::vector<std::uint32_t> local;
  for (const Axis axis : std::span(kAxes).first(dimensions)) {
    global.push_back(std::uint64_t{launch.grid[axis]} * launch.block[axis]);
    local.push_back(launch.block[axis]);
  }
  std::string code;
  for (int position = 0; const std::string& name : argument_names(request)) {
    code += fmt::format("clSetKernelArg({0}, {1}, sizeof {2}, &{2});\n", request.kernel, position++, name);
  }
  return code + fmt::format(
                    "size_t global_size[] = {{{}}};  // work-items, not work-groups\n"
                    "size_t local_size[] = {{{}}};\n"
                    "clEnqueueNDRangeKernel(queue, {}, {}, NULL, global_size, local_size, 0, NULL, NULL);\n",
                    fmt::join(global, ", "), fmt::join(local, ", "), request.kernel, dimensions);
}

}  // namespace warpglass
