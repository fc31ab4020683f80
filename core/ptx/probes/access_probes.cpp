#include "core/ptx/probes/access_probes.hpp"

#include <utility>

#include "core/ptx/instruction_facts.hpp"
#include "core/ptx/probes/probe_layout.hpp"

namespace warpglass::ptx {
namespace {

/// The address of a variable, as an instruction of `space` would use it.
std::string address_into(std::string_view target, const Variable& variable, Space space) {
  if (space != Space::Generic) return fmt::format("mov.u64 {}, {};", target, variable.name);
  return fmt::format("cvta.{}.u64 {}, {};", variable.space == Space::Shared ? "shared" : "global", target,
                     variable.name);
}

std::string size_into_region(const Variable& variable, std::string_view guard) {
  if (variable.elements != 0) return fmt::format("{}mov.u64 %wg_size, {};", guard, variable.bytes());
  return fmt::format("mov.u32 %wg_word, %dynamic_smem_size; {}cvt.u64.u32 %wg_size, %wg_word;", guard);
}

void read_table(ProbeText& out) {
  out.add("mov.u64 %wg_wide, warpglass_regions; mad.wide.u32 %wg_wide, %wg_region, {}, %wg_wide;",
          sizeof(probe::Region));
  out.add("ld.const.u64 %wg_start, [%wg_wide]; ld.const.u64 %wg_size, [%wg_wide+8];");
}

/// ".v4.f32": how `ld` and `st` move the instruction's values, whatever the width of their registers.
std::string transfer_suffix(const Instruction& instruction) {
  const Type type = type_of(instruction).value();
  const std::uint32_t length = vector_length(instruction);
  const bool is_plain_float = type == Type::F32 || type == Type::F64;
  return fmt::format("{}.{}{}", length > 1 ? fmt::format(".v{}", length) : "", is_plain_float ? 'f' : 'b',
                     8 * size_of(type));
}

std::string without_sinks(Operand values) {
  if (values.name == "_") return "0";
  for (Operand& item : values.items) {
    if (item.name == "_") item = {};
  }
  return operand_text(values);
}

Instruction unless_bad(Instruction instruction) {
  instruction.guard = Operand{.kind = Operand::Kind::Name, .name = "%wg_bad", .inverted = true};
  return instruction;
}

/// Its result goes to `%wg_found`, so that it cannot overwrite its operand, and so that `red` has one too.
Instruction keeping_found(Instruction atomic) {
  if (std::exchange(atomic.opcode, "atom") == "red") atomic.operands.emplace(atomic.operands.begin());
  atomic.operands.front() = {.kind = Operand::Kind::Name, .name = "%wg_found"};
  return atomic;
}

/// Runs the access in the lanes that may, and returns the stores that pass its values on.
std::string perform(ProbeText& out, const Instruction& instruction, const Site& site) {
  const std::string suffix = transfer_suffix(instruction);
  const auto pass = [&](std::uint32_t offset, std::string_view values) {
    return fmt::format("st.param{} [wg_values+{}], {}; ", suffix, offset, values);
  };
  if (site.kind == SiteKind::Atomic) {
    out.add(".reg .b{0} %wg_found; mov.b{0} %wg_found, 0; {1}", 8 * site.bytes,
            instruction_text(unless_bad(keeping_found(instruction))));
    return pass(0, operand_text(sources_of(instruction)[1])) + pass(2 * value_words(site), "%wg_found");
  }
  out.add("{}", instruction_text(unless_bad(instruction)));
  if (site.kind == SiteKind::Store) return pass(0, operand_text(instruction.operands[1]));
  out.add("@%wg_bad ld.const{} {}, [warpglass_zeros];", suffix, operand_text(instruction.operands[0]));
  return pass(0, without_sinks(instruction.operands[0]));
}

}  // namespace

bool AccessProbes::applies_to(const Instruction& instruction) const {
  const std::string& name = address_operand(instruction)->name;
  return !roots_.is_variable(name) || table_.find(name) != nullptr;
}

void AccessProbes::load_address(ProbeText& out, const Operand& address, Space space) const {
  if (const RegionTable::Entry* entry = table_.find(address.name)) {
    out.add("{}", address_into("%wg_address", *entry->variable, space));
  } else if (address.kind != Operand::Kind::Name) {
    out.add("mov.u64 %wg_address, 0;");
  } else {
    // `cvt` takes a register of either width.
    out.add("{} %wg_address, {};", space == Space::Shared ? "cvt.u64.u32" : "mov.b64", address.name);
  }
  out.add("add.s64 %wg_address, %wg_address, {};", static_cast<std::int64_t>(address.bits));
  if (space == Space::Shared) out.add("and.b64 %wg_address, %wg_address, 0xFFFFFFFF;");
}

/// Takes the last array that starts at or before the address.
void AccessProbes::choose_shared_array(ProbeText& out, Space space) const {
  for (const RegionTable::Entry& entry : table_.variables()) {
    if (entry.variable->space != Space::Shared) continue;
    out.add("{} setp.ge.u64 %wg_if, %wg_address, %wg_wide;",
            address_into("%wg_wide", *entry.variable, space));
    out.add("setp.ge.and.u64 %wg_if, %wg_wide, %wg_start, %wg_if;");
    if (space == Space::Generic)
      out.add("isspacep.shared %wg_bad, %wg_address; and.pred %wg_if, %wg_if, %wg_bad;");
    out.add("@%wg_if mov.u64 %wg_start, %wg_wide; @%wg_if mov.u32 %wg_region, {}; {}", entry.index,
            size_into_region(*entry.variable, "@%wg_if "));
  }
}

bool AccessProbes::load_region(ProbeText& out, const Operand& address, Space space) {
  const std::optional<PointerRoot> root = roots_.root_of(address);
  const RegionTable::Entry* entry = root ? table_.find(root->name) : nullptr;
  if (entry != nullptr && (space == Space::Generic || space == entry->variable->space)) {
    out.add("mov.u32 %wg_region, {}; {} {}", entry->index, address_into("%wg_start", *entry->variable, space),
            size_into_region(*entry->variable, ""));
    return true;
  }
  if (root && root->is_parameter && space != Space::Shared) {
    out.add("mov.u32 %wg_region, %wg_root{};",
            parameters_.try_emplace(*root, parameters_.size()).first->second);
    read_table(out);
    return false;
  }
  if (space == Space::Shared) {
    out.add("mov.u32 %wg_region, {};", table_.is_open_ended() ? probe::kAnywhere : probe::kNowhere);
  } else {
    out.call("locate", {{"%wg_address", 64}}, "%wg_region");
  }
  read_table(out);
  if (space != Space::Global) choose_shared_array(out, space);
  return false;
}

void AccessProbes::wrap(ProbeText& out, const Instruction& instruction, const Site& site,
                        std::uint32_t site_number) {
  const Operand& address = *address_operand(instruction);
  const Space space = stated_space(instruction);
  out.add(
      ".reg .b64 %wg_address, %wg_start, %wg_size, %wg_offset, %wg_wide; .reg .b32 %wg_region; .reg .pred "
      "%wg_bad;");
  load_address(out, address, space);
  const bool is_traced_region = load_region(out, address, space);
  out.add("sub.s64 %wg_offset, %wg_address, %wg_start;");
  if (space == Space::Shared) out.add("cvt.s64.s32 %wg_offset, %wg_offset;");
  // As an unsigned number a negative offset is huge.
  out.add("add.s64 %wg_wide, %wg_offset, {}; max.u64 %wg_wide, %wg_wide, %wg_offset;", site.bytes - 1);
  out.add("setp.ge.u64 %wg_bad, %wg_wide, %wg_size;");
  out.add("and.b64 %wg_wide, %wg_address, {}; setp.ne.or.u64 %wg_bad, %wg_wide, 0, %wg_bad;", site.bytes - 1);
  if (!is_traced_region) out.add("setp.ne.and.u32 %wg_bad, %wg_region, {}, %wg_bad;", probe::kAnywhere);

  const std::string value_stores = perform(out, instruction, site);
  out.add("or.pred %wg_if, %wg_bad, %wg_traced;");

  out.add("@!%wg_if bra wg_recorded; activemask.b32 %wg_lanes; selp.u32 %wg_word, 1, 0, %wg_bad;");
  out.call("access",
           {{"%wg_slot"},
            {std::to_string(site_number)},
            {"%wg_lanes"},
            {std::to_string(site.bytes + 256 * value_words(site))},
            {"%wg_word"},
            {"%wg_region"},
            {"%wg_start", 64},
            {"%wg_offset", 64}},
           {}, value_stores);
  out.add("wg_recorded:");
  if (instruction.opcode == "atom" && instruction.operands[0].name != "_")
    out.add("mov.b{} {}, %wg_found;", 8 * site.bytes, instruction.operands[0].name);
}

void AccessProbes::look_up_parameters(ProbeText& out) const {
  for (const auto& [root, number] : parameters_) {
    out.add(".reg .b32 %wg_root{0}; .reg .b64 %wg_pointer{0}; ld.param.u64 %wg_pointer{0}, [{1}+{2}];",
            number, root.name, root.offset);
    out.call("locate", {{fmt::format("%wg_pointer{}", number), 64}}, fmt::format("%wg_root{}", number));
  }
}

}  // namespace warpglass::ptx
