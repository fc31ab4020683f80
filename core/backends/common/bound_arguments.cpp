#include "core/backends/common/bound_arguments.hpp"

#include "core/system/stopwatch.hpp"

namespace warpglass {

BoundArguments::BoundArguments(Driver& driver, DeviceProgram& program, const LaunchRequest& request) {
  std::uint64_t local_bytes = 0;
  for (const Argument& argument : request.arguments) {
    const Parameter& parameter = argument.parameter;
    if (parameter.kind == ArgumentKind::Variable) {
      // The compiler drops a variable that is never used.
      if (auto variable = program.variable(parameter.symbol, byte_count(argument)))
        bind(argument, std::move(variable));
      continue;
    }
    const DeviceBuffer* buffer = parameter.kind == ArgumentKind::Buffer
                                     ? &bind(argument, driver.allocate(byte_count(argument), parameter.name))
                                     : nullptr;
    if (parameter.struct_bytes > 0) {
      add_member(argument, buffer);
    } else if (buffer != nullptr) {
      kernel_arguments_.emplace_back(buffer);
    } else if (parameter.kind == ArgumentKind::Value) {
      kernel_arguments_.emplace_back(std::span(argument.bytes));
    } else if (driver.device().api == Api::OpenCl) {
      kernel_arguments_.emplace_back(LocalArgument{byte_count(argument)});
    } else {
      const std::uint32_t& offset =
          local_offsets_.emplace_back(static_cast<std::uint32_t>(next_local_offset(local_bytes)));
      local_bytes = offset + byte_count(argument);
      kernel_arguments_.emplace_back(std::as_bytes(std::span(&offset, 1)));
    }
  }
}

const DeviceBuffer& BoundArguments::bind(const Argument& argument, std::unique_ptr<DeviceBuffer> device) {
  const Parameter& parameter = argument.parameter;
  Buffer host{.name = parameter.name,
              .type = parameter.type,
              .shape = argument.shape,
              .is_const = parameter.is_const,
              .contents = initial_contents(argument)};
  // Also where a copy follows: OpenCL allocates at first use, which must not count as copying.
  device->set_all_bits();
  if (argument.fill) {
    const Stopwatch copying;
    device->write(host.contents);
    copy_in_ms_ += copying.elapsed_ms();
  }
  buffers_.push_back({.host = std::move(host), .device = std::move(device)});
  return *buffers_.back().device;
}

void BoundArguments::add_member(const Argument& argument, const DeviceBuffer* buffer) {
  const Parameter& parameter = argument.parameter;
  if (kernel_arguments_.size() == parameter.position)
    kernel_arguments_.emplace_back(StructArgument{.bytes = Bytes(parameter.struct_bytes)});
  auto& whole = std::get<StructArgument>(kernel_arguments_.back());
  if (parameter.offset + (buffer != nullptr ? sizeof(std::uint64_t) : argument.bytes.size()) >
      whole.bytes.size()) {
    throw Error("{} lies outside its struct.", parameter.name);
  }
  if (buffer != nullptr) {
    whole.pointers.emplace_back(parameter.offset, buffer);
  } else {
    std::ranges::copy(argument.bytes, whole.bytes.begin() + parameter.offset);
  }
}

double BoundArguments::copy_out() {
  double milliseconds = 0;
  for (Bound& buffer : buffers_) {
    if (buffer.host.is_const) continue;
    Bytes after(buffer.host.contents.size());
    const Stopwatch copying;
    buffer.device->read(0, after);
    milliseconds += copying.elapsed_ms();
    buffer.host.changed = after != buffer.host.contents;
    buffer.host.contents = std::move(after);
  }
  return milliseconds;
}

std::vector<Buffer> BoundArguments::take_buffers() {
  std::vector<Buffer> buffers;
  buffers.reserve(buffers_.size());
  for (Bound& buffer : buffers_) buffers.push_back(std::move(buffer.host));
  return buffers;
}

}  // namespace warpglass
