#include "core/analysis/diagnoses/wording.hpp"

#include <cctype>

#include "core/analysis/grid_trace.hpp"

namespace warpglass::diagnosis {
namespace {

std::string in_child(const Trace& trace, std::uint32_t id) {
  return id == 0 ? "" : " in " + grid_text(trace, id);
}

}  // namespace

const LaunchConfig& shape_of_grid(const Trace& trace, std::uint32_t id) {
  return trace.tree ? trace.tree->launches[id].launch : trace.request.launch;
}

std::string grid_text(const Trace& trace, std::uint32_t id) {
  if (id == 0 || !trace.tree) return "the host's launch";
  return fmt::format("launch {} ({})", id, trace.tree->kernels[trace.tree->launches[id].kernel].name);
}

std::string thread_text(const Trace& trace, const ThreadName& name) {
  const LaunchConfig& shape = shape_of_grid(trace, name.launch);
  return fmt::format("thread {} of block {}{}", index_text(name.thread, shape.block),
                     index_text(name.block, shape.grid), in_child(trace, name.launch));
}

Wording::Wording(const Trace& traced)
    : trace(traced),
      tree(traced.tree && traced.tree->accesses ? &*traced.tree : nullptr),
      log(tree != nullptr ? tree->accesses.value() : traced.accesses.value()),
      launch(traced.request.launch),
      is_whole(warpglass::is_whole(traced.accesses.value(), launch) &&
               (!traced.tree || tree_coverage(*traced.tree).has_all_children())) {}

Wording Wording::in_grid_of(std::uint32_t block) const {
  return {*this, shape_of_grid(trace, log.blocks[block].grid)};
}

MemoryRegion Wording::region(std::size_t position) const {
  return tree != nullptr ? region_in_grid(log.regions[position], launch) : log.regions[position];
}

std::string Wording::coverage() const {
  if (tree == nullptr) return coverage_text(log, launch);
  return fmt::format("the {} traced", counted(log.blocks.size(), "block"));
}

ThreadName Wording::name(Touch touch) const {
  const LaunchConfig& shape = shape_of_grid(trace, grid_of(touch));
  return {.block = index_at(log.blocks[touch.block].number, shape.grid),
          .thread = index_at(thread_of(log, touch), shape.block),
          .launch = grid_of(touch)};
}

std::string Wording::thread(Touch touch) const {
  return thread_text(trace, name(touch));
}

std::string Wording::threads(Touch a, Touch b) const {
  if (a.block != b.block) return fmt::format("{} and {}", thread(a), thread(b));
  const LaunchConfig& shape = shape_of_grid(trace, grid_of(a));
  return fmt::format("threads {} and {} of block {}{}", index_text(name(a).thread, shape.block),
                     index_text(name(b).thread, shape.block), index_text(name(a).block, shape.grid),
                     in_child(trace, grid_of(a)));
}

std::uint32_t Wording::element_bytes(const MemoryRegion& region, const Site& site) const {
  const Argument* argument =
      space_of(region.start) == MemorySpace::Global ? find_argument(trace.request, region.name) : nullptr;
  const std::size_t bytes = argument != nullptr ? argument->parameter.type.size : element_size(site.type);
  return std::max(static_cast<std::uint32_t>(bytes), 1U);
}

std::string Wording::element(const MemoryRegion& region, std::int64_t offset, const Site& site) const {
  const std::int64_t size = element_bytes(region, site);
  const std::int64_t within = (offset % size + size) % size;
  const std::int64_t index = (offset - within) / size;
  const Argument* argument = find_argument(trace.request, region.name);
  const bool is_pointer =
      region.is_dynamic || (argument != nullptr && argument->parameter.kind != ArgumentKind::Variable);
  std::string text = index == 0 && region.bytes == size && !is_pointer
                         ? region.name
                         : fmt::format("{}[{}]", region.name, index);
  if (argument == nullptr || site.bytes >= size) return text;
  const std::vector<Field>& fields = argument->parameter.type.fields;
  const auto field = std::ranges::find(fields, within, &Field::offset);
  return field == fields.end() || field->name.empty() ? text : fmt::format("{}.{}", text, field->name);
}

std::string Wording::element(std::uint32_t address, const Site& site) const {
  const auto region = region_at(log, address);
  if (!region) return "an element";
  return element(log.regions[*region], address - log.regions[*region].start, site);
}

std::string_view Wording::in_language(std::string_view cuda, std::string_view opencl) const {
  return language_of(trace.request.source) == Api::Cuda ? cuda : opencl;
}

Finding Wording::finding(FindingKind kind, Severity severity, std::initializer_list<Touch> touches) const {
  const Touch first = *touches.begin();
  const Site& site = site_of(log, first);
  Finding result{.kind = kind, .severity = severity, .event = first.event};
  if (site.line != 0) result.line = site.line;
  if (is_access(site.kind) && has_lane(access_of(log, first).done(), first.lane))
    result.address = address_of(log, first);
  if (grid_of(first) != 0) result.launch = grid_of(first);
  for (const Touch touch : touches) result.threads.push_back(name(touch));
  return result;
}

std::string_view verb_of(const Site& site) {
  if (site.kind == SiteKind::Atomic) return "atomically updates";
  return site.kind == SiteKind::Load ? "reads" : "writes";
}

std::string on_line(std::uint32_t line) {
  return line == 0 ? "" : fmt::format(" on line {}", line);
}

std::string sentence(std::uint32_t line, std::string clause) {
  if (line != 0) return fmt::format("On line {}, {}.", line, clause);
  clause.front() = static_cast<char>(std::toupper(static_cast<unsigned char>(clause.front())));
  return clause + ".";
}

std::optional<std::pair<std::string, std::uint64_t>> size_argument(const LaunchRequest& request,
                                                                   std::uint64_t least, std::uint64_t most) {
  for (const Argument& argument : request.arguments) {
    const DataType& type = argument.parameter.type;
    if (argument.parameter.kind != ArgumentKind::Value || type.fields.size() != 1 ||
        is_floating(type.fields.front().type) || argument.bytes.size() < type.size) {
      continue;
    }
    const double value = element_value(type, argument.bytes, 0);
    if (value >= static_cast<double>(least) && value <= static_cast<double>(most))
      return std::pair{argument.parameter.name, static_cast<std::uint64_t>(value)};
  }
  return {};
}

}  // namespace warpglass::diagnosis
