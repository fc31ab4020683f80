#include "core/ptx/probes/runtime_calls.hpp"

#include <array>

#include "core/ptx/device_runtime.hpp"
#include "core/ptx/instruction_facts.hpp"
#include "core/ptx/probes/probe_layout.hpp"
#include "core/ptx/probes/probe_text.hpp"

namespace warpglass::ptx {
namespace {

constexpr auto kHeapWrappers =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"malloc", "malloc"},
                                                                  {"free", "free"},
                                                                  {"__cudaCDP2Malloc", "cuda_malloc"},
                                                                  {"__cudaCDP2Free", "cuda_free"}});

/// The call, made to `warpglass_WRAPPER` with more arguments after its own.
TextEdit redirected(Instruction call, std::string_view wrapper,
                    std::initializer_list<ProbeText::Argument> more) {
  ProbeText out;
  std::ranges::find(call.operands, Operand::Kind::Name, &Operand::kind)->name =
      fmt::format("warpglass_{}", wrapper);
  std::vector<Operand>& arguments = call.operands.back().items;
  for (const ProbeText::Argument& argument : more) {
    const std::string name = fmt::format("wg_more{}_{}", call.text.begin, arguments.size());
    out.add(".param .b{0} {1}; st.param.b{0} [{1}], {2};", argument.bits, name, argument.value);
    arguments.push_back({.kind = Operand::Kind::Name, .name = name});
  }
  out.add("{}", instruction_text(call));
  return {call.text, out.text()};
}

/// Finds which kernel `address` is, where its added parameter lies, and which of its words may be pointers.
std::string identify_kernel(const ProbeContext& context, const Operand& address) {
  ProbeText out;
  out.add(
      "{{ .reg .b64 %wg_wide; mov.u32 %wg_kernel, {0}; mov.u32 %wg_id_offset, {0}; mov.u64 %wg_pointers, 0;",
      probe::kNoSlot);
  const LaunchTree tree = empty_tree(context.module, context.reach);
  for (std::size_t number = 0; const std::size_t function : kernels_in(context.module, context.reach)) {
    const Function& kernel = context.module.functions[function];
    std::uint64_t end = 0;
    std::uint64_t pointers = 0;
    for (std::size_t i = 0; const ParameterPlace& place : tree.kernels[number].parameters) {
      const Variable& parameter = kernel.parameters[i++];
      end = place.offset + place.bytes;
      if (parameter.alignment < 8 || is_float(parameter.type)) continue;
      for (std::uint64_t word = place.offset / 8; word < std::min<std::uint64_t>(end / 8, 64); ++word)
        pointers |= std::uint64_t{1} << word;
    }
    out.add("mov.u64 %wg_wide, {}; setp.eq.u64 %wg_if, %wg_wide, {};", kernel.name, operand_text(address));
    out.add(
        "@%wg_if mov.u32 %wg_kernel, {}; @%wg_if mov.u32 %wg_id_offset, {}; @%wg_if mov.u64 %wg_pointers, "
        "{:#x};",
        number++, 4 * divide_rounding_up(end, 4), pointers);
  }
  out.add("}}");
  return out.text();
}

}  // namespace

bool uses_heap(const Reach& reach) {
  return std::ranges::any_of(kHeapWrappers,
                             [&](const auto& wrapper) { return reach.names.contains(wrapper.first); });
}

std::vector<TextEdit> wrap_runtime_call(const ProbeContext& context, const Function& function,
                                        std::size_t index) {
  const Instruction& call = function.instructions[index];
  const Operand* callee = callee_of(call);
  if (callee == nullptr) return {};
  const std::string line = std::to_string(main_line(context.module, call));
  for (const auto& [name, wrapper] : kHeapWrappers) {
    if (callee->name == name) return {redirected(call, wrapper, {{line}})};
  }
  if (callee->name == kLaunchDevice)
    return {redirected(call, "launch", {{"%wg_id_offset"}, {"%wg_pointers", 64}})};
  const Operand* kernel = callee->name == kGetParameterBuffer ? first_argument_of(function, index) : nullptr;
  if (kernel == nullptr) return {};
  const std::uint32_t start = function.instructions[start_of_call(function, index)].text.begin;
  return {{{start, start}, identify_kernel(context, *kernel)},
          redirected(call, "get_buffer", {{"%wg_kernel"}, {"%wg_id_offset"}, {line}})};
}

std::vector<TextEdit> add_grid_parameter(const Function& kernel) {
  std::vector<TextEdit> edits;
  edits.reserve(kernel.parameter_list_ends.size());
  for (const std::uint32_t end : kernel.parameter_list_ends)
    edits.push_back(
        {{end, end}, fmt::format("{} .param .u32 warpglass_own_grid", kernel.parameters.empty() ? "" : ",")});
  return edits;
}

}  // namespace warpglass::ptx
