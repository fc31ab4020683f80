#include "core/ptx/speculative_loads.hpp"

#include <algorithm>

#include "core/ptx/instruction_facts.hpp"

namespace warpglass::ptx {
namespace {

using Writers = std::multimap<std::string_view, const Instruction*>;

/// The sources that count whenever its result does.
std::span<const Operand> sure_sources(const Instruction& instruction) {
  const std::span<const Operand> sources = sources_of(instruction);
  if (instruction.opcode == "selp" && !sources.empty()) return sources.last(1);
  // The two sides of && and ||.
  if (is_one_of(instruction, {"and", "or"}) && has_modifier(instruction, "pred")) return {};
  return sources;
}

/// The registers that reach an address, a store, a branch or a call with no selection on the way.
std::set<std::string_view> surely_used(const Function& function, const Writers& writers) {
  std::set<std::string_view> used;
  std::vector<std::string_view> pending;
  const auto use = [&](const std::string& name) {
    if (used.insert(name).second) pending.emplace_back(name);
  };
  for (const Instruction& instruction : function.instructions) {
    if (instruction.guard) use(instruction.guard->name);
    if (!results_of(instruction).empty() && address_operand(instruction) == nullptr) continue;
    for (const Operand& source : sources_of(instruction)) for_each_name(source, use);
  }
  while (!pending.empty()) {
    auto [writer, end] = writers.equal_range(pending.back());
    pending.pop_back();
    for (; writer != end; ++writer) {
      for (const Operand& source : sure_sources(*writer->second)) for_each_name(source, use);
    }
  }
  return used;
}

}  // namespace

std::set<const Instruction*> find_speculative_loads(const Function& function) {
  Writers writers;
  for (const Instruction& instruction : function.instructions) {
    for (const Operand& result : results_of(instruction)) writers.emplace(result.name, &instruction);
  }
  std::set<const Instruction*> loads;
  for (const Instruction& instruction : function.instructions) {
    const Operand* address = instruction.opcode == "ld" ? address_operand(instruction) : nullptr;
    const Space space = stated_space(instruction);
    if (address != nullptr && (space == Space::Shared || space == Space::Global) &&
        !writers.contains(address->name))
      loads.insert(&instruction);
  }
  if (loads.empty()) return loads;
  const std::set<std::string_view> used = surely_used(function, writers);
  std::erase_if(loads, [&](const Instruction* load) {
    return std::ranges::any_of(results_of(*load),
                               [&](const Operand& result) { return used.contains(result.name); });
  });
  return loads;
}

}  // namespace warpglass::ptx
