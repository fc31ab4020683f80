#include "core/ptx/device_runtime.hpp"

#include "core/ptx/names.hpp"

namespace warpglass::ptx {

std::vector<std::size_t> kernels_in(const Module& module, const Reach& reach) {
  std::vector<std::size_t> kernels{reach.kernel};
  for (const std::size_t function : reach.functions) {
    if (module.functions[function].is_kernel && function != reach.kernel) kernels.push_back(function);
  }
  return kernels;
}

LaunchTree empty_tree(const Module& module, const Reach& reach) {
  LaunchTree tree{.uses_events = reach.names.contains("__cudaCDP2StreamWaitEvent")};
  for (const std::size_t number : kernels_in(module, reach)) {
    const Function& function = module.functions[number];
    TreeKernel& kernel = tree.kernels.emplace_back(TreeKernel{source_name(function.name)});
    std::uint64_t end = 0;
    for (const Variable& parameter : function.parameters) {
      const std::uint64_t offset = divide_rounding_up(end, parameter.alignment) * parameter.alignment;
      kernel.parameters.push_back(
          {static_cast<std::uint32_t>(offset), static_cast<std::uint32_t>(parameter.bytes())});
      end = offset + parameter.bytes();
    }
  }
  return tree;
}

}  // namespace warpglass::ptx
