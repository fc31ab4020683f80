#include "core/backends/common/probes/probed_programs.hpp"

namespace warpglass {
namespace {

/// Probes need registers, and the block must still fit the 65,536 that every GPU gives one. Few steps, so
/// that most changes of the block reuse what is assembled.
std::uint32_t registers_allowed(Dim3 block) {
  if (volume(block) <= 256) return 255;
  return volume(block) <= 512 ? 128 : 64;
}

}  // namespace

ProbedPrograms::ProbedPrograms(Driver& driver, bool has_clock)
    : loader_(*driver.ptx_loader()), runtime_ptx_(loader_.relocatable_ptx(ptx::probe_runtime_source())) {
  if (!has_clock) return;
  const std::array<std::string, 1> kernel{"clock_step"};
  const std::unique_ptr<DeviceBuffer> step = driver.allocate(sizeof clock_step_ns_, "step");
  step->set_all_bits();
  driver.compile(ptx::clock_step_source(), kernel)
      ->launch(kernel.front(), {}, std::array{KernelArgument(step.get())}, {});
  step->read(0, std::as_writable_bytes(std::span(&clock_step_ns_, 1)));
}

const ptx::ProbePass& ProbedPrograms::choose(const KernelPtx& kernel, const LaunchRequest& request) {
  const auto buffers = std::ranges::count(request.arguments, ArgumentKind::Buffer,
                                          [](const Argument& argument) { return argument.parameter.kind; });
  Key key{kernel, static_cast<std::size_t>(buffers), registers_allowed(request.launch.block)};
  if (!pass_ || key != key_) {
    images_.clear();
    pass_.reset();
    key_ = std::move(key);
    pass_ = std::make_unique<ptx::ProbePass>(kernel.text, kernel.main_file, kernel.symbol, key_.buffers);
  }
  image(ptx::Probes::Full);
  image(ptx::Probes::Timeline);
  return *pass_;
}

const std::shared_future<std::string>& ProbedPrograms::image(ptx::Probes probes) {
  std::shared_future<std::string>& image = images_[probes];
  if (!image.valid()) {
    image = std::async(std::launch::async, [this, probes] {
      // A timeline is true only if as many blocks fit an SM as without probes. Registers are given out in
      // eights, and 32 never limit.
      const auto as_plain = static_cast<std::uint32_t>(
          std::max<std::uint64_t>(8 * divide_rounding_up(key_.kernel.registers, 8), 32));
      return loader_.assemble(pass_->rewrite(probes, runtime_ptx_), probes == ptx::Probes::Timeline
                                                                        ? std::min(as_plain, 255U)
                                                                        : key_.most_registers);
    });
  }
  return image;
}

std::unique_ptr<DeviceProgram> ProbedPrograms::load(ptx::Probes probes) {
  return loader_.load(image(probes).get(), key_.kernel);
}

}  // namespace warpglass
