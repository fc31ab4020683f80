#include "core/ptx/probes/region_table.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/ptx/instruction_facts.hpp"
#include "core/ptx/probes/probe_layout.hpp"

namespace warpglass::ptx {
namespace {

bool reaches_unlisted_memory(const Module& module, const Reach& reach) {
  const auto comes_by_memory = [&](const Function& function) {
    return !function.has_body && reach.names.contains(function.name) && function.name != "vprintf" &&
           function.name != "__assertfail";
  };
  const auto makes_address = [](const Instruction& instruction) {
    return instruction.opcode == "mapa" ||
           (instruction.opcode == "cvta" && stated_space(instruction) == Space::Param);
  };
  return std::ranges::any_of(module.functions, comes_by_memory) ||
         std::ranges::any_of(reach.names,
                             [](std::string_view name) { return name.starts_with("%reserved_smem"); }) ||
         std::ranges::any_of(reach.functions, [&](std::size_t function) {
           return std::ranges::any_of(module.functions[function].instructions, makes_address);
         });
}

}  // namespace

RegionTable::RegionTable(const Module& module, const Reach& reach, const MemoryMap& map, std::size_t buffers,
                         std::uint32_t position)
    : first_variable_(probe::kFirstBuffer + static_cast<std::uint32_t>(buffers)),
      is_open_ended_(reaches_unlisted_memory(module, reach)) {
  const auto add = [&](const Variable& variable, std::uint32_t log_start, std::uint32_t log_number) {
    if (variable.space != Space::Shared && variable.text.end > position) {
      is_open_ended_ = true;
    } else {
      variables_.push_back({&variable, size(), log_start, log_number});
    }
  };
  for (const auto& [variable, region] : map.symbols()) add(*variable, map.regions()[region].start, region);
  for (const Variable& variable : module.variables) {
    if (variable.space == Space::Const && !variable.is_extern) add(variable, 0, probe::kUntraced);
  }
}

std::uint32_t RegionTable::size() const {
  return first_variable_ + static_cast<std::uint32_t>(variables_.size());
}

const RegionTable::Entry* RegionTable::find(std::string_view name) const {
  const auto found =
      std::ranges::find_if(variables_, [&](const Entry& entry) { return entry.variable->name == name; });
  return found != variables_.end() && found->log_number != probe::kUntraced ? &*found : nullptr;
}

std::string RegionTable::definition() const {
  static_assert(sizeof(probe::Region) == 3 * sizeof(std::uint64_t));
  std::string values = "0, 0, 0";
  for (std::uint32_t i = 1; i < first_variable_; ++i) values += ", 0, 0, 0";
  for (const auto& [variable, index, log_start, log_number] : variables_) {
    const std::string extent = variable->space == Space::Shared
                                   ? "0, 0"
                                   : fmt::format("generic({}), {}", variable->name, variable->bytes());
    values += fmt::format(", {}, {}", extent, std::uint64_t{log_number} << 32U | log_start);
  }
  return fmt::format(".visible .const .align 8 .u64 warpglass_regions[{}] = {{{}}};\n", 3 * size(), values);
}

}  // namespace warpglass::ptx
