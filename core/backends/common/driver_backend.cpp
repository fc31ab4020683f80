#include "core/backends/common/driver_backend.hpp"

#include "core/backends/common/device_log.hpp"
#include "core/model/launch_check.hpp"
#include "core/system/stopwatch.hpp"

namespace warpglass {
namespace {

constexpr std::size_t kCachedPrograms = 8;

struct BoundBuffer {
  Buffer host;
  std::unique_ptr<DeviceBuffer> device;
  bool copy_back = false;
};

BoundBuffer bind_buffer(Driver& driver, const Argument& argument, const BufferArgument& buffer,
                        StepTimes& times) {
  BoundBuffer bound{.host = {.name = argument.name,
                             .type = argument.type,
                             .shape = buffer.shape,
                             .contents = filled_buffer(argument.name, argument.type, buffer.shape,
                                                       buffer.fill.value_or(Fill::Zeros))},
                    .copy_back = buffer.copy_back};
  bound.device = driver.allocate(bound.host.contents.size());
  // Also where a copy follows: OpenCL allocates at first use, which must not count as copying.
  bound.device->set_all_bits();
  if (buffer.fill) {
    const Stopwatch copying;
    bound.device->write(bound.host.contents);
    times.copy_in_ms += copying.elapsed_ms();
  }
  return bound;
}

}  // namespace

DeviceProgram& DriverBackend::program_for(const LaunchRequest& request, StepTimes& times) {
  std::vector<std::string> kernels{request.kernel};
  if (request.records_threads && driver_->runs_ptx()) kernels.emplace_back(kClockKernel);
  auto cached = std::ranges::find_if(programs_, [&](const CachedProgram& candidate) {
    return candidate.kernels == kernels && candidate.source == request.source;
  });
  times.compile_reused = cached != programs_.end();
  if (!times.compile_reused) {
    const Stopwatch compiling;
    auto program = driver_->compile(request.source, kernels);
    if (programs_.size() == kCachedPrograms) programs_.pop_back();
    programs_.push_front({request.source, std::move(kernels), std::move(program), compiling.elapsed_ms()});
    cached = programs_.begin();
  }
  times.compile_ms = cached->compile_ms;
  return *cached->program;
}

void DriverBackend::execute(Trace& trace, const StageObserver& observe) {
  const LaunchRequest& request = trace.request;
  StepTimes times;
  DeviceProgram& program = program_for(request, times);
  trace.resources = program.resources(request.kernel);

  std::vector<BoundBuffer> buffers;
  std::vector<KernelArgument> arguments;
  for (const Argument& argument : request.arguments) {
    if (argument.buffer) {
      buffers.push_back(bind_buffer(*driver_, argument, *argument.buffer, times));
      arguments.emplace_back(buffers.back().device.get());
    } else {
      arguments.emplace_back(std::span(argument.scalar));
    }
  }
  std::optional<DeviceLog> log;
  if (request.records_threads) {
    arguments.emplace_back(&log.emplace(*driver_, request.launch).buffer());
    if (driver_->runs_ptx()) program.launch(kClockKernel, {}, std::span(arguments).last(1));
  }

  observe(Stage::Running);
  times.kernel_ms = program.launch(request.kernel, request.launch, arguments);
  observe(Stage::Collecting);

  for (BoundBuffer& buffer : buffers) {
    if (buffer.copy_back) {
      const Stopwatch copying;
      buffer.device->read(0, buffer.host.contents);
      times.copy_out_ms += copying.elapsed_ms();
    }
    trace.buffers.push_back(std::move(buffer.host));
  }
  if (log) trace.thread_log = log->collect();
  trace.times = times;
}

Trace DriverBackend::run(const LaunchRequest& request, const StageObserver& observe) {
  Trace trace{.provenance = Provenance::Measured, .device = driver_->device(), .request = request};
  if (const auto problem = check_launch(request.launch, trace.device)) {
    trace.findings.push_back(to_finding(*problem));
    return trace;
  }
  try {
    execute(trace, observe);
  } catch (const LaunchRefused& refusal) {
    trace.findings.push_back({.kind = FindingKind::InvalidLaunch, .message = refusal.what()});
  }
  return trace;
}

}  // namespace warpglass
