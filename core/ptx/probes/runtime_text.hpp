#pragma once

#include "core/ptx/module.hpp"

namespace warpglass::ptx {

/// The compiled functions that probes call, as text that can join a kernel's PTX. It points into `ptx`.
class RuntimeText {
 public:
  explicit RuntimeText(std::string_view ptx);

  /// A scope that does what `warpglass_NAME`, which has no parameters, does.
  std::string inlined(const std::string& name) const;
  /// What `probes` call, and what that calls, as private functions; and declarations that `module` lacks.
  std::string definitions(std::string_view probes, const Module& module) const;

  /// Of what `probes` call, for linking with the compiled functions.
  std::string declarations(std::string_view probes) const;

 private:
  /// With no line information.
  std::string text_between(std::size_t begin, std::size_t end) const;

  std::string_view ptx_;
  Module module_;
};

}  // namespace warpglass::ptx
