#include "core/ptx/probes/probe_pass.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/embedded_file.hpp"
#include "core/model/text.hpp"
#include "core/ptx/parser.hpp"
#include "core/ptx/probes/function_probes.hpp"
#include "core/ptx/probes/probe_layout.hpp"

namespace warpglass {

std::span<const EmbeddedFile> embedded_probes();

namespace ptx {
namespace {

/// Where the probes' own definitions go: after the variables, and before any code.
std::uint32_t first_definition(const Module& module) {
  std::uint32_t first = UINT32_MAX;
  for (const Function& function : module.functions) {
    if (function.has_body) first = std::min(first, function.head.begin);
  }
  return first;
}

/// The compiled probe_runtime.cuh, with no line information.
class ProbeRuntime {
 public:
  explicit ProbeRuntime(std::string_view ptx) : ptx_(ptx), module_(parse(ptx)) {}

  /// A scope that does what `warpglass_NAME`, which has no parameters, does.
  std::string inlined(const std::string& name) const {
    const Function& function = *std::ranges::find(module_.functions, "warpglass_" + name, &Function::name);
    std::string body = text_between(function.head.end, function.text_end - 1);
    for (std::size_t at = body.find("ret;"); at != std::string::npos; at = body.find("ret;"))
      body.replace(at, 3, "bra wg_end");
    return "{" + body + "wg_end: }\n";
  }

  /// The functions that `probes` call, as private ones.
  std::string definitions(Probes probes) const {
    std::string text;
    for (const Function& function : module_.functions) {
      const auto is = [&](const char* name) { return function.name.ends_with(name); };
      const bool records = is("_mark") || is("_access");
      if (probes == Probes::Timeline || is("_enter") || is("_leave") || (records && probes == Probes::Watch))
        continue;
      text += text_between(ptx_.find(".func", function.head.begin), function.text_end) + "\n";
    }
    return text;
  }

 private:
  std::string text_between(std::size_t begin, std::size_t end) const {
    std::string text;
    for (const std::string_view line : split(ptx_.substr(begin, end - begin), '\n')) {
      if (!trimmed(line).starts_with(".loc\t") && !trimmed(line).starts_with(".loc "))
        text.append(line).push_back('\n');
    }
    return text;
  }

  std::string_view ptx_;
  Module module_;
};

std::string edited(std::string_view text, std::vector<TextEdit> edits) {
  std::ranges::stable_sort(edits, {},
                           [](const TextEdit& edit) { return std::pair(edit.range.begin, edit.range.end); });
  std::string result;
  std::size_t position = 0;
  for (const TextEdit& edit : edits) {
    result.append(text.substr(position, edit.range.begin - position)).append(edit.text);
    position = edit.range.end;
  }
  return result.append(text.substr(position));
}

/// The assembler merges adjacent shared loads where it knows the array's address. In code that is linked, as
/// probed code is, it knows only the alignment, and a tiled product would take a quarter longer.
std::string aligned_for_wide_loads(std::string declaration, const Variable& variable) {
  const std::string stated = fmt::format(".align {} ", variable.alignment);
  const std::size_t at = declaration.find(stated);
  return variable.alignment < 16 && at != std::string::npos
             ? declaration.replace(at, stated.size(), ".align 16 ")
             : declaration;
}

SourceFile probe_file(const char* name) {
  return {name, std::string(embedded_content(embedded_probes(), name))};
}

}  // namespace

ProgramSource probe_runtime_source() {
  return {.main = probe_file("probe_runtime.cuh"), .headers = {probe_file("probe_layout.hpp")}};
}

ProgramSource clock_step_source() {
  return {.main = probe_file("clock_step.cuh")};
}

ProbePass::ProbePass(std::string text, std::string_view main_file, const std::string& symbol,
                     std::size_t buffers)
    : text_(std::move(text)),
      module_(parse(text_, main_file)),
      reach_(reach_of(module_, symbol)),
      sites_(find_sites(module_, reach_)),
      map_(module_, reach_),
      table_(module_, reach_, map_, buffers, first_definition(module_)) {}

std::string ProbePass::rewrite(Probes probes, std::string_view runtime_ptx) const {
  const std::uint32_t start = first_definition(module_);
  const ProbeRuntime runtime(runtime_ptx);
  std::vector<TextEdit> edits;
  std::string definitions;
  std::set<std::uint32_t> declarations;
  for (const RegionTable::Entry& entry : table_.variables()) {
    const TextRange range = entry.variable->text;
    if (entry.variable->space != Space::Shared || !declarations.insert(range.begin).second) continue;
    const std::string declaration = text_.substr(range.begin, range.end - range.begin);
    if (probes != Probes::Full) {
      edits.push_back({range, aligned_for_wide_loads(declaration, *entry.variable)});
    } else if (range.begin >= start) {
      // A function that is handed a pointer to the kernel's shared array must be able to name that array.
      definitions += declaration + "\n";
      edits.push_back({range, ""});
    }
  }
  definitions +=
      fmt::format(".visible .const .align 8 .b8 warpglass_settings[{}];\n", sizeof(probe::Settings));
  definitions += ".const .align 16 .b8 warpglass_zeros[16];\n" + table_.definition();
  edits.push_back({{start, start}, definitions + runtime.definitions(probes)});

  const ProbeContext context{
      module_, sites_, table_, probes, runtime.inlined("enter"), runtime.inlined("leave")};
  for (const std::size_t function : reach_.functions)
    std::ranges::move(probe_function(context, function), std::back_inserter(edits));
  return edited(text_, std::move(edits));
}

}  // namespace ptx
}  // namespace warpglass
