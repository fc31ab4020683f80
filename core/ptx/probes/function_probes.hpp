#pragma once

#include "core/ptx/probes/probe_pass.hpp"

namespace warpglass::ptx {

/// New text for a range of the PTX, which may be empty.
struct TextEdit {
  TextRange range;
  std::string text;
};

struct ProbeContext {
  const Module& module;

  const Reach& reach;
  const SiteMap& sites;
  const RegionTable& table;
  Probes probes;
  /// Inlined, since a call would raise the registers of a kernel that has only timeline probes.
  std::string enter;
  std::string leave;
};

/// Edits at one place apply in the order given.
std::vector<TextEdit> probe_function(const ProbeContext& context, std::size_t function);

}  // namespace warpglass::ptx
