#pragma once

#include "core/ptx/probes/pointer_roots.hpp"
#include "core/ptx/probes/probe_text.hpp"
#include "core/ptx/probes/region_table.hpp"

namespace warpglass::ptx {

/// Wraps the loads, stores and atomics of one function: each is checked, held back if it is bad, and
/// recorded.
class AccessProbes {
 public:
  AccessProbes(const Module& module, const Function& function, const RegionTable& table)
      : roots_(module, function), table_(table) {}

  /// False for an access by name to local or constant memory.
  bool applies_to(const Instruction& instruction) const;
  /// What stands for the instruction, less its guard. It may jump to the label `wg_done`.
  void wrap(ProbeText& out, const Instruction& instruction, const Site& site, std::uint32_t site_number);
  /// For the function's start, once all its accesses are wrapped.
  void look_up_parameters(ProbeText& out) const;

 private:
  void load_address(ProbeText& out, const Operand& address, Space space) const;
  /// Sets the region's number, start and size. False if the region may be one that is not traced.
  bool load_region(ProbeText& out, const Operand& address, Space space);
  void choose_shared_array(ProbeText& out, Space space) const;

  PointerRoots roots_;
  const RegionTable& table_;
  std::map<PointerRoot, std::size_t> parameters_;
};

}  // namespace warpglass::ptx
