#include "core/launch/file_launch.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "core/launch/arguments.hpp"
#include "core/model/error.hpp"
#include "core/model/text.hpp"

namespace warpglass {
namespace {

/// A guessed buffer is a quarter of the limit at most, so that several still fit in a launch.
constexpr std::uint64_t kMostGuessedBytes = kMaxBufferBytes / 4;

bool is_whole_scalar(const Parameter& parameter) {
  const DataType& type = parameter.type;
  return parameter.kind == ArgumentKind::Value && type.fields.size() == 1 &&
         !is_floating(type.fields.front().type) && type.size >= 4;
}

/// The threads along each axis, with z folded into y.
struct Extents {
  std::uint64_t width = 1;
  std::uint64_t height = 1;
};

Extents extents_of(const LaunchConfig& launch) {
  const std::uint64_t width = std::max<std::uint64_t>(std::uint64_t{launch.grid.x} * launch.block.x, 1);
  return {.width = width, .height = std::max<std::uint64_t>(thread_count(launch) / width, 1)};
}

std::string guess_value(const Parameter& parameter, const LaunchConfig& launch) {
  if (!is_whole_scalar(parameter)) return is_floating(parameter.type.fields.front().type) ? "0.5" : "1";
  const std::string name = lowercase(parameter.name.substr(parameter.name.rfind('.') + 1));
  const auto has = [&](std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts,
                               [&](std::string_view part) { return name.find(part) != std::string::npos; });
  };
  const auto along = [&](Axis axis) {
    return std::to_string(
        std::min<std::uint64_t>(std::uint64_t{launch.grid[axis]} * launch.block[axis], INT32_MAX));
  };
  const bool flat = extents_of(launch).height == 1;
  if (name == "nz" || (has({"depth"}) && launch.block.z > 1)) return along(Axis::Z);
  if (name == "h" || name == "ny" || has({"height", "row"})) return flat ? "1" : along(Axis::Y);
  const bool is_size = name == "n" || name == "w" || name == "nx" ||
                       (!flat && (name == "m" || name == "k" || name.starts_with("ld") || has({"stride"}))) ||
                       has({"size", "len", "count", "num", "elem", "width", "col", "dim", "total"});
  return is_size ? along(Axis::X) : "1";
}

/// The whole-number arguments, any of which may be a size, by name.
using Sizes = std::map<std::string, std::uint64_t>;

/// A matrix's shape, where its two sizes are all that the kernel is told.
std::optional<Extents> stated_matrix(const Sizes& sizes) {
  for (const auto& [across, down] :
       {std::pair{"width", "height"}, {"w", "h"}, {"cols", "rows"}, {"nx", "ny"}}) {
    if (sizes.size() == 2 && sizes.contains(across) && sizes.contains(down))
      return Extents{.width = sizes.at(across), .height = sizes.at(down)};
  }
  return {};
}

/// An element for each thread, or more if some argument or constant may be a larger size.
Extents guess_extents(const LaunchConfig& launch, const Sizes& sizes, std::uint64_t least_length,
                      std::uint64_t most) {
  if (const auto matrix = stated_matrix(sizes)) return *matrix;
  std::uint64_t largest_size = least_length;
  for (const auto& [name, size] : sizes) largest_size = std::max(largest_size, size);
  const auto [width, height] = extents_of(launch);
  if (height == 1) return {.width = std::min(std::max(width, largest_size), most)};
  const std::uint64_t side =
      largest_size > std::max(width, height) && saturating_multiply(largest_size, largest_size) <= most
          ? largest_size
          : 1;
  const std::uint64_t columns = std::min(std::max(width, side), most);
  return {.width = columns, .height = std::min(std::max(height, side), most / columns)};
}

std::string guess_buffer(const Parameter& parameter, const LaunchConfig& launch, const Sizes& sizes,
                         const LaunchSuggestion& suggestion) {
  auto [width, height] =
      guess_extents(launch, sizes, suggestion.least_length, kMostGuessedBytes / parameter.type.size);
  if (parameter.type.size == 1 && height > 1) width *= suggestion.channels;
  return height == 1 ? std::to_string(width) : fmt::format("{}x{}", height, width);
}

std::string guess_memory(const Parameter& parameter, const FileLaunch& file, const KernelInfo& info,
                         const Sizes& sizes) {
  const LaunchConfig launch = effective_launch(file, info);
  if (parameter.kind == ArgumentKind::Variable) return parameter.is_const ? "random" : "zeros";
  if (parameter.kind == ArgumentKind::Local) {
    return std::to_string(file.shared_bytes ? *file.shared_bytes / parameter.type.size
                                            : volume(launch.block));
  }
  // Where the kernel marks its inputs const, the rest are outputs, which read best from zero.
  const bool marks_inputs = std::ranges::any_of(info.parameters, [](const Parameter& other) {
    return other.kind == ArgumentKind::Buffer && other.is_const;
  });
  return guess_buffer(parameter, launch, sizes, info.suggestion) +
         (marks_inputs && !parameter.is_const ? ":zeros" : "");
}

void check_given_names(const FileLaunch& file, const KernelInfo& info, const ArgumentTexts& texts) {
  std::vector<std::string> names;
  std::vector<std::string> missing;
  for (const Parameter& parameter : info.parameters) {
    names.push_back(parameter.name);
    const bool optional = parameter.kind == ArgumentKind::Variable ||
                          (parameter.kind == ArgumentKind::Local && file.shared_bytes);
    if (!optional && !file.arguments.contains(parameter.name))
      missing.push_back(fmt::format("--arg {}={}", parameter.name, texts.at(parameter.name)));
  }
  for (const auto& [name, text] : file.arguments) {
    if (texts.contains(name)) continue;
    throw Error("{} has no argument named \"{}\". It takes {}.", info.name, name,
                names.empty() ? "none" : fmt::format("{}", fmt::join(names, ", ")));
  }
  if (!missing.empty())
    throw Error("{} is missing {}. For example, add {}", info.name, counted(missing.size(), "argument"),
                fmt::join(missing, " "));
}

}  // namespace

LaunchConfig effective_launch(const FileLaunch& file, const KernelInfo& info) {
  const LaunchConfig& suggested = info.suggestion.launch;
  return {
      .grid = file.grid.value_or(suggested.grid),
      .block = file.block.value_or(suggested.block),
      // Leaving it out is a mistake worth seeing, so a command gets none unless it asks or states no shape at
      // all.
      .shared_bytes = file.shared_bytes.value_or(file.forgiving || !file.block ? suggested.shared_bytes : 0)};
}

ArgumentTexts effective_arguments(const FileLaunch& file, const KernelInfo& info) {
  ArgumentTexts texts;
  Sizes sizes;
  for (const Parameter& parameter : info.parameters) {
    if (const auto given = file.arguments.find(parameter.name); given != file.arguments.end())
      texts.insert(*given);
    if (parameter.kind != ArgumentKind::Value) continue;
    const std::vector<std::string>& own = info.suggestion.scalars;
    const bool has_own =
        parameter.struct_bytes == 0 && parameter.position < own.size() && !own[parameter.position].empty();
    const std::string& text =
        texts
            .emplace(parameter.name,
                     has_own ? own[parameter.position] : guess_value(parameter, effective_launch(file, info)))
            .first->second;
    const double value = to_double(parse_number(text).value_or(0.0));
    if (is_whole_scalar(parameter) && value > 0 && value < kMostGuessedBytes)
      sizes[lowercase(parameter.name)] = static_cast<std::uint64_t>(value);
  }
  for (const Parameter& parameter : info.parameters) {
    if (!texts.contains(parameter.name)) texts[parameter.name] = guess_memory(parameter, file, info, sizes);
  }
  return texts;
}

LaunchRequest plan_launch(const FileLaunch& file, const KernelInfo& info, Api device_api) {
  const ArgumentTexts texts = effective_arguments(file, info);
  if (!file.forgiving) check_given_names(file, info, texts);
  LaunchRequest request{.source = file.source, .kernel = info.name, .launch = effective_launch(file, info)};
  std::uint64_t total_bytes = 0;
  std::uint64_t local_bytes = 0;
  for (const Parameter& parameter : info.parameters) {
    Argument& argument =
        request.arguments.emplace_back(read_argument(parameter, texts.at(parameter.name), file.data_folder));
    argument.is_guess = !file.arguments.contains(parameter.name);
    if (parameter.kind == ArgumentKind::Local)
      local_bytes = next_local_offset(local_bytes) + byte_count(argument);
    total_bytes += byte_count(argument);
    if (total_bytes > kMaxLaunchBytes)
      throw Error("The buffers together are past the limit of {} for one launch.",
                  byte_size_text(kMaxLaunchBytes));
  }
  if (language_of(file.source) == Api::OpenCl) {
    if (local_bytes == 0 && request.launch.shared_bytes > 0 && device_api == Api::OpenCl) {
      throw Error("OpenCL gives dynamic shared memory only to a __local argument, and {} has none.",
                  info.name);
    }
    request.launch.shared_bytes = static_cast<std::uint32_t>(local_bytes);
  }
  return request;
}

}  // namespace warpglass
