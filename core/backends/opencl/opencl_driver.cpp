#include "core/backends/opencl/opencl_driver.hpp"

#include <array>
#include <map>

#include "core/backends/opencl/opencl_devices.hpp"
#include "core/model/text.hpp"

namespace warpglass {
namespace {

/// Wraps the calling convention of clCreate…, whose last argument receives the status.
template <typename Handle, typename Create>
OwnedCl<Handle> created(cl_int (*release)(Handle), std::string_view action, const Create& create) {
  cl_int status = CL_SUCCESS;
  OwnedCl<Handle> owned(create(&status), release);
  check_opencl(status, action);
  return owned;
}

/// clCompileProgram takes headers by name, but PoCL caches only what clBuildProgram builds, and without the
/// cache every start takes a second longer.
std::string with_headers_inlined(const ProgramSource& source) {
  std::string text = fmt::format("#line 1 {:?}\n", source.main.name);
  for (std::size_t next_line = 2; const std::string_view line : split(source.main.text, '\n')) {
    const auto header = std::ranges::find_if(source.headers, [&](const SourceFile& candidate) {
      return trimmed(line) == fmt::format("#include \"{}\"", candidate.name);
    });
    text += header == source.headers.end() ? fmt::format("{}\n", line)
                                           : fmt::format("#line 1 {:?}\n{}\n#line {} {:?}\n", header->name,
                                                         header->text, next_line, source.main.name);
    ++next_line;
  }
  return text;
}

class OpenClBuffer final : public DeviceBuffer {
 public:
  OpenClBuffer(cl_context context, cl_command_queue queue, std::uint64_t bytes)
      : queue_(queue),
        bytes_(bytes),
        memory_(created(clReleaseMemObject, fmt::format("allocate {} bytes", bytes), [&](cl_int* status) {
          return clCreateBuffer(context, CL_MEM_READ_WRITE, bytes, nullptr, status);
        })) {}

  void set_all_bits() override {
    const cl_uchar pattern = 0xFF;
    check_opencl(clEnqueueFillBuffer(queue_, handle(), &pattern, 1, 0, bytes_, 0, nullptr, nullptr),
                 "fill a buffer");
    check_opencl(clFinish(queue_), "fill a buffer");
  }
  void write(std::span<const std::byte> bytes) override {
    check_opencl(
        clEnqueueWriteBuffer(queue_, handle(), CL_TRUE, 0, bytes.size(), bytes.data(), 0, nullptr, nullptr),
        "copy to the device");
    // A blocking write promises only that the host's bytes may be reused.
    check_opencl(clFinish(queue_), "copy to the device");
  }
  void read(std::uint64_t offset, std::span<std::byte> bytes) const override {
    check_opencl(clEnqueueReadBuffer(queue_, handle(), CL_TRUE, offset, bytes.size(), bytes.data(), 0,
                                     nullptr, nullptr),
                 "copy from the device");
  }
  cl_mem handle() const { return memory_.get(); }

 private:
  cl_command_queue queue_;
  std::uint64_t bytes_;
  OwnedCl<cl_mem> memory_;
};

class OpenClProgram final : public DeviceProgram {
 public:
  OpenClProgram(cl_command_queue queue, cl_program program, std::span<const std::string> kernels)
      : queue_(queue) {
    // Each kernel keeps its program alive.
    for (const std::string& name : kernels) {
      kernels_.emplace(name, created(clReleaseKernel, "find " + name, [&](cl_int* status) {
                         return clCreateKernel(program, name.c_str(), status);
                       }));
    }
  }

  double launch(const std::string& name, const LaunchConfig& launch,
                std::span<const KernelArgument> arguments) override {
    cl_kernel kernel = kernels_.at(name).get();
    for (cl_uint i = 0; i < arguments.size(); ++i) set_argument(kernel, i, arguments[i]);
    const std::array<std::size_t, 3> local{launch.block.x, launch.block.y, launch.block.z};
    const std::array<std::size_t, 3> global{local[0] * launch.grid.x, local[1] * launch.grid.y,
                                            local[2] * launch.grid.z};
    const auto dimensions = static_cast<cl_uint>(std::max(rank(launch.grid), rank(launch.block)));
    cl_event event = nullptr;
    const cl_int status = clEnqueueNDRangeKernel(queue_, kernel, dimensions, nullptr, global.data(),
                                                 local.data(), 0, nullptr, &event);
    const OwnedCl<cl_event> owner(event, clReleaseEvent);
    if (status == CL_INVALID_WORK_GROUP_SIZE || status == CL_INVALID_WORK_ITEM_SIZE ||
        status == CL_INVALID_GLOBAL_WORK_SIZE || status == CL_OUT_OF_RESOURCES) {
      std::size_t most = 0;
      clGetKernelWorkGroupInfo(kernel, nullptr, CL_KERNEL_WORK_GROUP_SIZE, sizeof most, &most, nullptr);
      throw LaunchRefused("OpenCL refused the launch: {}. This kernel allows {} work-items per work-group.",
                          opencl_error_name(status), most);
    }
    check_opencl(status, "launch " + name);
    check_opencl(clWaitForEvents(1, &event), "finish " + name);
    const cl_ulong nanoseconds =
        time_of(event, CL_PROFILING_COMMAND_END) - time_of(event, CL_PROFILING_COMMAND_START);
    return static_cast<double>(nanoseconds) / 1e6;
  }

  /// OpenCL has no query for a kernel's registers.
  std::optional<KernelResources> resources(const std::string& /*kernel*/) const override { return {}; }

 private:
  static void set_argument(cl_kernel kernel, cl_uint position, const KernelArgument& argument) {
    cl_int status = CL_SUCCESS;
    if (const auto* buffer = std::get_if<const DeviceBuffer*>(&argument)) {
      cl_mem memory = dynamic_cast<const OpenClBuffer&>(**buffer).handle();
      status = clSetKernelArg(kernel, position, sizeof(cl_mem), static_cast<const void*>(&memory));
    } else {
      const auto bytes = std::get<std::span<const std::byte>>(argument);
      status = clSetKernelArg(kernel, position, bytes.size(), bytes.data());
    }
    check_opencl(status, fmt::format("pass argument {}", position + 1));
  }

  static cl_ulong time_of(cl_event event, cl_profiling_info moment) {
    cl_ulong nanoseconds = 0;
    check_opencl(clGetEventProfilingInfo(event, moment, sizeof nanoseconds, &nanoseconds, nullptr),
                 "read its timer");
    return nanoseconds;
  }

  cl_command_queue queue_;
  std::map<std::string, OwnedCl<cl_kernel>> kernels_;
};

class OpenClDriver final : public Driver {
 public:
  explicit OpenClDriver(OpenClDevice device)
      : device_(std::move(device)),
        context_(created(clReleaseContext, "create a context",
                         [&](cl_int* status) {
                           return clCreateContext(nullptr, 1, &device_.handle, nullptr, nullptr, status);
                         })),
        queue_(created(clReleaseCommandQueue, "create a queue", [&](cl_int* status) {
          return clCreateCommandQueue(context_.get(), device_.handle, CL_QUEUE_PROFILING_ENABLE, status);
        })) {}

  const DeviceSpec& device() const override { return device_.spec; }
  bool runs_ptx() const override { return device_.spec.compute_capability.has_value(); }

  std::unique_ptr<DeviceProgram> compile(const ProgramSource& source,
                                         std::span<const std::string> kernels) override {
    const std::string text = with_headers_inlined(source);
    const char* start = text.c_str();
    const auto program = created(clReleaseProgram, "read " + source.main.name, [&](cl_int* status) {
      return clCreateProgramWithSource(context_.get(), 1, &start, nullptr, status);
    });
    const char* options = runs_ptx() ? "-DWARPGLASS_INLINE_PTX" : "";
    if (clBuildProgram(program.get(), 1, &device_.handle, options, nullptr, nullptr) != CL_SUCCESS) {
      throw Error("{} did not compile:\n{}", source.main.name, build_log(program.get()));
    }
    return std::make_unique<OpenClProgram>(queue_.get(), program.get(), kernels);
  }

  std::unique_ptr<DeviceBuffer> allocate(std::uint64_t bytes) override {
    return std::make_unique<OpenClBuffer>(context_.get(), queue_.get(), bytes);
  }

 private:
  std::string build_log(cl_program program) const {
    return std::string(trimmed(query_text([&](auto... rest) {
      return clGetProgramBuildInfo(program, device_.handle, CL_PROGRAM_BUILD_LOG, rest...);
    })));
  }

  OpenClDevice device_;
  OwnedCl<cl_context> context_;
  OwnedCl<cl_command_queue> queue_;
};

}  // namespace

std::unique_ptr<Driver> open_opencl_device(std::size_t number) {
  std::vector<OpenClDevice> devices = find_opencl_devices();
  if (number >= devices.size()) throw Error("There is no device opencl:{}.", number);
  return std::make_unique<OpenClDriver>(std::move(devices[number]));
}

}  // namespace warpglass
