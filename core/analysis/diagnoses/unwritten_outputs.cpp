#include <cmath>
#include <cstring>

#include "core/analysis/diagnoses/analyses.hpp"
#include "core/analysis/diagnoses/launch_causes.hpp"

namespace warpglass::diagnosis {
namespace {

/// What the traced blocks did with one buffer.
struct Output {
  const Argument* argument = nullptr;  ///< Null if the region is not a buffer.
  bool is_read = false;
  std::optional<Touch> last_store;
  bool lone_stores = true;     ///< Each by one lane of its warp.
  bool ragged_stores = false;  ///< Some by lanes with gaps between them.
  std::vector<bool> written;   ///< By element. One field is enough.
};

bool has_gaps(LaneMask lanes) {
  const LaneMask shifted = lanes >> first_lane(lanes);
  return (shifted & (shifted + 1)) != 0;
}

/// Calls `visit(region, lane, offset)` for the lanes that reach global memory.
void for_each_target(const AccessLog& log, const WarpAccess& access, auto visit) {
  std::size_t region = 0;
  std::uint32_t start = 0;
  std::uint32_t bytes = 0;
  access.for_each_address([&](unsigned lane, std::uint32_t address) {
    if (address - start >= bytes) {
      const auto found = space_of(address) == MemorySpace::Global ? region_at(log, address) : std::nullopt;
      if (!found) return;
      region = *found;
      start = log.regions[region].start;
      bytes = log.regions[region].bytes;
    }
    visit(region, lane, address - start);
  });
}

void note_store(Output& output, const WarpAccess& access, std::uint32_t offset) {
  const std::uint32_t size = output.argument->parameter.type.size;
  if (output.written.empty()) output.written.resize(element_count(output.argument->shape));
  for (std::size_t element = offset / size;
       element < output.written.size() && element * size < offset + access.site().bytes; ++element) {
    output.written[element] = true;
  }
  output.lone_stores = output.lone_stores && std::has_single_bit(access.done());
  output.ragged_stores = output.ragged_stores || has_gaps(access.done());
}

std::vector<Output> outputs_of(const Wording& words) {
  const AccessLog& log = words.log;
  std::vector<Output> outputs(log.regions.size());
  for (std::size_t region = 0; region < outputs.size(); ++region) {
    const Argument* argument = find_argument(words.trace.request, log.regions[region].name);
    if (argument != nullptr && argument->parameter.kind == ArgumentKind::Buffer && byte_count(*argument) > 0)
      outputs[region].argument = argument;
  }
  for_each_block(log, [&](Stretch block) {
    for_each_access(log, block, [&](std::uint32_t event, const WarpAccess& access) {
      const bool is_read = reads(access.site());
      for_each_target(log, access, [&](std::size_t region, unsigned lane, std::uint32_t offset) {
        Output& output = outputs[region];
        output.is_read = output.is_read || is_read;
        if (output.is_read || output.argument == nullptr) return;
        output.last_store = Touch{block.block, event, lane};
        note_store(output, access, offset);
      });
    });
  });
  return outputs;
}

/// For a sampled log: which elements no longer hold their random fill. Empty if that proves nothing.
std::vector<bool> changed_elements(const Trace& trace, const Argument& argument) {
  const Buffer* buffer = find_buffer(trace, argument.parameter.name);
  const auto is_wide_float = [](const Field& field) { return field.type >= ElementType::Float32; };
  const bool all_ran = std::ranges::none_of(trace.findings, [](const Finding& finding) {
    return finding.kind == FindingKind::Sampled && finding.severity != Severity::Note;
  });
  if (!all_ran || buffer == nullptr || argument.fill != Fill::Random ||
      buffer->contents.size() != byte_count(argument) ||
      !std::ranges::all_of(argument.parameter.type.fields, is_wide_float)) {
    return {};
  }
  const Bytes before = initial_contents(argument);
  const std::size_t size = argument.parameter.type.size;
  std::vector<bool> changed(element_count(argument.shape), true);
  // Among millions, one result may equal its fill by chance. Two neighbours will not.
  for (std::size_t i = 0; i + 1 < changed.size(); ++i) {
    if (std::memcmp(&before[i * size], &buffer->contents[i * size], 2 * size) == 0)
      changed[i] = changed[i + 1] = false;
  }
  return changed;
}

struct Gaps {
  std::size_t count = 0;
  std::size_t first = 0;
  std::size_t last = 0;
};

Gaps gaps_in(const std::vector<bool>& written) {
  Gaps gaps;
  for (std::size_t i = 0; i < written.size(); ++i) {
    if (written[i]) continue;
    if (gaps.count++ == 0) gaps.first = i;
    gaps.last = i;
  }
  return gaps;
}

/// As when a kernel sets some channels of every pixel.
bool skips_channels(const Output& output) {
  const std::vector<bool>& written = output.written;
  return output.argument->parameter.type.size == 1 && written.size() > 4 &&
         std::equal(written.begin() + 4, written.end(), written.begin());
}

/// One side of a square's diagonal, with or without the diagonal.
bool is_triangle(const std::vector<bool>& written) {
  const auto side = static_cast<std::size_t>(std::lround(std::sqrt(static_cast<double>(written.size()))));
  if (side < 4 || side * side != written.size() || written[1] == written[side]) return false;
  for (std::size_t i = 0; i < written.size(); ++i) {
    const std::size_t row = i / side;
    const std::size_t column = i % side;
    const std::size_t model = column > row ? 1 : side;
    if (written[i] != written[column == row ? 0 : model]) return false;
  }
  return true;
}

bool has_children(const Wording& words) {
  return words.trace.tree && words.trace.tree->launches.size() > 1;
}

/// Why the gaps are probably meant, or nothing.
std::string excuse_for(const Wording& words, const Output& output, const Gaps& gaps) {
  const std::vector<bool>& written = output.written;
  const std::string& name = output.argument->parameter.name;
  const std::size_t used = written.size() - gaps.count;
  const bool is_prefix = gaps.first == used;
  if (output.argument->is_guess)
    return fmt::format("The size of {} is a guess. Give its real size to have this checked.", name);
  if (has_children(words) && !words.is_whole)
    return "That is fine if a grid that was not traced takes the buffer as its input.";
  if (output.lone_stores && volume(words.launch.block) > 1 && used * 2 <= written.size())
    return "That is fine if the buffer is only meant to hold a few results.";
  const bool has_atomics = std::ranges::count(words.log.sites, SiteKind::Atomic, &Site::kind) > 0;
  // The launch has a thread for each element, so the threads themselves chose how many to write.
  // A guard alone leaves gaps in a warp that spans several rows of its block.
  const bool cooperates = has_atomics || (output.ragged_stores && rank(words.launch.block) == 1) ||
                          std::ranges::count(words.log.sites, SiteKind::Barrier, &Site::kind) > 0;
  if (is_prefix && cooperates && thread_count(words.launch) >= written.size() &&
      missing_axis_fix(words).empty()) {
    return "That is fine if the kernel packs the items that it keeps at the front.";
  }
  if (is_prefix && has_atomics && used != thread_count(words.launch))
    return "That is fine if the kernel appends as many items as it finds.";
  if (const auto stated = size_argument(words.trace.request, used, used + 1);
      is_prefix && stated && (has_children(words) || stated->second <= thread_count(words.launch)) &&
      missing_axis_fix(words).empty() && output.argument->shape.rows == 1 && used * used != written.size()) {
    return fmt::format("That is fine if the kernel is meant to write only {}{} elements.", stated->first,
                       stated->second == used ? "" : " - 1");
  }
  if (gaps.first == 0 && used * 4 >= written.size() &&
      std::equal(written.begin(), written.end(), written.rbegin()))
    return "That is fine if the kernel is meant to leave the border as it is.";
  if (is_triangle(written)) return "That is fine if the kernel is meant to fill only a triangle.";
  return skips_channels(output) ? "That is fine if the kernel is meant to set only some channels." : "";
}

/// The distance between written elements, if they are spread singly and evenly over the whole buffer.
std::optional<std::size_t> even_stride(const std::vector<bool>& written, const Gaps& gaps) {
  const std::size_t used = written.size() - gaps.count;
  const std::size_t stride = written.size() / used;
  if (used < 2 || stride < 2) return {};
  for (std::size_t i = 0; i < written.size(); ++i) {
    if (written[i] != (i % stride == 0)) return {};
  }
  return stride;
}

std::string cause_of_gaps(const Wording& words, const Output& output, const Gaps& gaps) {
  if (output.last_store && words.grid_of(*output.last_store) != 0) {
    return "Check that the children cover the buffer between them: the part that each is given, and that its "
           "grid is rounded up. If the gaps are meant, clear the buffer before the launch.";
  }
  const BufferShape shape = output.argument->shape;
  if (std::string fix = missing_axis_fix(words); !fix.empty()) return fix;
  if (const auto stride = even_stride(output.written, gaps)) {
    return fmt::format(
        "One element in every {} is written. Check what the index is multiplied by, and that each thread "
        "fills the elements up to the next one's.",
        *stride);
  }
  // More elements than threads were written, so each thread has several.
  const bool loops = element_count(shape) - gaps.count > thread_count(words.launch);
  if (std::string fix = small_grid_fix(words, shape); !fix.empty() && !loops) return fix;
  const auto last = [](Dim3 extent) { return index_at(volume(extent) - 1, extent); };
  if (std::string fix = ignored_axis_fix(words, {}, {last(words.launch.grid), last(words.launch.block)});
      !fix.empty())
    return fix;
  if (std::string fix = mixed_axes_fix(words); !fix.empty()) return fix;
  return "Check the index, the guard and any loop's bounds. If the gaps are meant, clear the buffer before "
         "the launch.";
}

Finding gaps_finding(const Wording& words, const MemoryRegion& region, const Output& output, Touch store,
                     const Gaps& gaps) {
  const std::string excuse = excuse_for(words, output, gaps);
  Finding finding = words.finding(FindingKind::UnwrittenOutput,
                                  excuse.empty() ? Severity::Warning : Severity::Note, {store});
  finding.address =
      region.start + static_cast<std::uint32_t>(gaps.first * output.argument->parameter.type.size);
  std::string which = fmt::format("{}[{}]", region.name, gaps.first);
  if (gaps.count > 1) {
    which = gaps.last - gaps.first + 1 == gaps.count
                ? fmt::format("{} to {}[{}]", which, region.name, gaps.last)
                : "the first is " + which;
  }
  finding.message = fmt::format("{} of the {} of {} {} never written: {}.", grouped(gaps.count),
                                counted(output.written.size(), "element"), region.name,
                                gaps.count == 1 ? "is" : "are", which);
  finding.fix = excuse.empty() ? cause_of_gaps(words, output, gaps) : excuse;
  return finding;
}

}  // namespace

Findings unwritten_outputs(const Wording& words) {
  Findings findings;
  std::vector<Output> outputs = outputs_of(words);
  for (std::size_t region = 0; region < outputs.size(); ++region) {
    Output& output = outputs[region];
    if (output.is_read || !output.last_store) continue;
    const Touch store = *output.last_store;
    if (!words.is_whole) output.written = changed_elements(words.trace, *output.argument);
    const Gaps gaps = gaps_in(output.written);
    if (gaps.count > 0 && gaps.count < output.written.size())
      findings.push_back(
          gaps_finding(words.in_grid_of(store.block), words.log.regions[region], output, store, gaps));
  }
  return findings;
}

}  // namespace warpglass::diagnosis
