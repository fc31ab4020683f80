#pragma once

#include <fmt/format.h>

#include <span>
#include <string>

namespace warpglass::ptx {

/// PTX that the probe pass adds. Its registers and labels have "wg_" in their names.
class ProbeText {
 public:
  struct Argument {
    std::string value;
    unsigned bits = 32;
  };

  template <typename... Args>
  void add(fmt::format_string<Args...> statement, Args&&... args) {
    fmt::format_to(std::back_inserter(text_), statement, std::forward<Args>(args)...);
    text_ += '\n';
  }

  /// Calls `warpglass_NAME` of probe_runtime.cuh. `value_stores` fill a last parameter, the 16 bytes of
  /// `wg_values`.
  void call(std::string_view name, std::initializer_list<Argument> arguments, std::string_view result = {},
            std::string_view value_stores = {}) {
    std::string names;
    add("{{");
    for (std::size_t i = 0; const Argument& argument : arguments) {
      add(".param .b{0} wg_in{1}; st.param.b{0} [wg_in{1}], {2};", argument.bits, i, argument.value);
      names += fmt::format("{}wg_in{}", i == 0 ? "" : ", ", i);
      ++i;
    }
    if (!value_stores.empty()) {
      add(".param .align 16 .b8 wg_values[16]; {}", value_stores);
      names += ", wg_values";
    }
    if (result.empty()) {
      add("call warpglass_{}, ({});", name, names);
    } else {
      add(".param .b32 wg_out; call (wg_out), warpglass_{}, ({}); ld.param.b32 {}, [wg_out];", name, names,
          result);
    }
    add("}}");
  }

  const std::string& text() const { return text_; }

 private:
  std::string text_;
};

}  // namespace warpglass::ptx
