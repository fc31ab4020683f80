#include "core/ptx/probes/probe_pass.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/model/embedded_file.hpp"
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

/// The runtime's functions that `probes` call, as private ones with no line information.
std::string runtime_functions(std::string_view runtime_ptx, Probes probes) {
  std::string text;
  for (const Function& function : parse(runtime_ptx).functions) {
    const bool marks_time = function.name == "warpglass_enter" || function.name == "warpglass_leave";
    const bool records = function.name == "warpglass_mark" || function.name == "warpglass_access";
    if ((probes == Probes::Timeline && !marks_time) || (probes == Probes::Watch && records)) continue;
    std::string_view body = runtime_ptx.substr(function.head.begin, function.text_end - function.head.begin);
    body.remove_prefix(body.find(".func"));
    for (std::size_t at = body.find(".loc\t"); at != std::string_view::npos; at = body.find(".loc\t")) {
      text += body.substr(0, at);
      body.remove_prefix(body.find('\n', at));
    }
    text.append(body).push_back('\n');
  }
  return text;
}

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
  std::vector<TextEdit> edits;
  std::string definitions;
  // A function that is handed a pointer to the kernel's shared array must be able to name that array.
  std::set<std::uint32_t> moved;
  for (const RegionTable::Entry& entry : table_.variables()) {
    const TextRange declaration = entry.variable->text;
    if (probes != Probes::Full || declaration.begin < start || !moved.insert(declaration.begin).second)
      continue;
    definitions.append(text_, declaration.begin, declaration.end - declaration.begin).push_back('\n');
    edits.push_back({declaration, ""});
  }
  definitions +=
      fmt::format(".visible .const .align 8 .b8 warpglass_settings[{}];\n", sizeof(probe::Settings));
  definitions += ".const .align 16 .b8 warpglass_zeros[16];\n" + table_.definition();
  edits.push_back({{start, start}, definitions + runtime_functions(runtime_ptx, probes)});

  const ProbeContext context{module_, sites_, table_, probes};
  for (const std::size_t function : reach_.functions)
    std::ranges::move(probe_function(context, function), std::back_inserter(edits));
  return edited(text_, std::move(edits));
}

}  // namespace ptx
}  // namespace warpglass
