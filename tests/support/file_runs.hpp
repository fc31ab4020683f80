#pragma once

#include "core/launch/file_launch.hpp"
#include "core/worker/worker_client.hpp"

namespace warpglass::test {

/// Runs users' files in a real worker.
class FileRunner {
 public:
  explicit FileRunner(const DeviceSpec& device) : client_(local_worker(), device), api_(device.api) {}

  KernelInfo inspect(const ProgramSource& source, const std::string& kernel = "") {
    return client_.inspect(source, kernel);
  }
  /// What is not given is left to the defaults. Throws if the kernel does not compile.
  Trace run(const ProgramSource& source, const std::string& kernel, ArgumentTexts arguments = {},
            std::optional<Dim3> block = {}, std::optional<Dim3> grid = Dim3{});

 private:
  WorkerClient client_;
  Api api_;
};

ProgramSource source_text(std::string text, std::string name = "test.cu");

/// A buffer's numbers with spaces between them.
std::string dumped(const Trace& trace, std::string_view buffer);

/// Each runs the kernels of a program in tests/fixtures/programs and checks what every device must give.
void check_cuda_programs(const DeviceSpec& device);
void check_opencl_program(const DeviceSpec& device);

}  // namespace warpglass::test
