#include "core/ptx/probes/pointer_roots.hpp"

#include <algorithm>
#include <utility>

#include "core/ptx/instruction_facts.hpp"

namespace warpglass::ptx {

PointerRoots::PointerRoots(const Module& module, const Function& function) : function_(function) {
  for (const auto* list : {&module.variables, &function.variables, &function.parameters}) {
    for (const Variable& variable : *list) {
      if (variable.space != Space::Register) variables_.insert(variable.name);
    }
  }
  for (const Instruction& instruction : function.instructions) {
    for (const Operand& result : results_of(instruction)) written_.insert(result.name);
    if (instruction.opcode == "cvta" && has_modifier(instruction, "to") &&
        stated_space(instruction) == Space::Global)
      converted_.insert(instruction.operands.back().name);
  }
  // Each register's origin can only rise, from unset to mixed, so this ends.
  for (bool changed = true; changed;) {
    changed = false;
    for (const Instruction& instruction : function.instructions) {
      for (const Operand& result : results_of(instruction)) {
        const Origin made = result_of(instruction);
        Origin& known = registers_[result.name];
        const Origin before = std::exchange(known, either(known, made));
        changed = changed || known != before;
      }
    }
  }
}

std::optional<PointerRoot> PointerRoots::root_of(const Operand& address) const {
  const Origin origin = origin_of(address);
  return origin.kind == Origin::Kind::Rooted ? std::optional(origin.root) : std::nullopt;
}

PointerRoots::Origin PointerRoots::either(const Origin& a, const Origin& b) {
  if (a.kind == Origin::Kind::Unset) return b;
  return b.kind == Origin::Kind::Unset || a == b ? a : Origin{Origin::Kind::Mixed};
}

PointerRoots::Origin PointerRoots::sum(const Origin& a, const Origin& b) {
  if (a.kind == Origin::Kind::Unset || b.kind == Origin::Kind::Unset) return {};
  if (a.kind == Origin::Kind::Number) return b;
  return b.kind == Origin::Kind::Number ? a : Origin{Origin::Kind::Mixed};
}

PointerRoots::Origin PointerRoots::origin_of(const Operand& operand) const {
  if (!operand.items.empty()) return scrambled(operand.items);
  if (variables_.contains(operand.name)) return {Origin::Kind::Rooted, {.name = operand.name}};
  if (!written_.contains(operand.name)) return {Origin::Kind::Number};
  const auto known = registers_.find(operand.name);
  return known != registers_.end() ? known->second : Origin{};
}

/// Any arithmetic on a pointer but adding to it, such as a difference of two, can lead to another array.
PointerRoots::Origin PointerRoots::scrambled(std::span<const Operand> operands) const {
  const bool has_pointer = std::ranges::any_of(
      operands, [this](const Operand& operand) { return origin_of(operand).kind >= Origin::Kind::Rooted; });
  return {has_pointer ? Origin::Kind::Mixed : Origin::Kind::Number};
}

PointerRoots::Origin PointerRoots::result_of(const Instruction& instruction) const {
  const std::span<const Operand> in = sources_of(instruction);
  if (const Operand* address = address_operand(instruction)) {
    const bool is_pointer = function_.is_kernel && converted_.contains(instruction.operands.front().name) &&
                            std::ranges::count(function_.parameters, address->name, &Variable::name) > 0;
    return is_pointer ? Origin{Origin::Kind::Rooted, {address->name, address->bits, true}}
                      : Origin{Origin::Kind::Number};
  }
  if (results_of(instruction).size() > 1) return scrambled(in);
  if (is_one_of(instruction, {"mov", "cvta", "cvt"}) && in.size() == 1) return origin_of(in[0]);
  if (instruction.opcode == "add" && in.size() == 2) return sum(origin_of(in[0]), origin_of(in[1]));
  if (instruction.opcode == "sub" && in.size() == 2) return sum(origin_of(in[0]), scrambled(in.last(1)));
  if (instruction.opcode == "mad" && in.size() == 3) return sum(scrambled(in.first(2)), origin_of(in[2]));
  if (instruction.opcode == "selp" && in.size() == 3) return either(origin_of(in[0]), origin_of(in[1]));
  return scrambled(in);
}

}  // namespace warpglass::ptx
