#include "core/analysis/diagnoses/wording.hpp"

#include <cctype>

namespace warpglass::diagnosis {

ThreadName Wording::name(Touch touch) const {
  return {.block = index_at(log.blocks[touch.block].number, launch.grid),
          .thread = index_at(thread_of(log, touch), launch.block)};
}

std::string Wording::thread(Touch touch) const {
  const ThreadName who = name(touch);
  return fmt::format("thread {} of block {}", index_text(who.thread, launch.block),
                     index_text(who.block, launch.grid));
}

std::string Wording::threads(Touch a, Touch b) const {
  if (a.block != b.block) return fmt::format("{} and {}", thread(a), thread(b));
  return fmt::format("threads {} and {} of block {}", index_text(name(a).thread, launch.block),
                     index_text(name(b).thread, launch.block), index_text(name(a).block, launch.grid));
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
