#pragma once

#include <memory>
#include <span>
#include <variant>

#include "core/model/error.hpp"
#include "core/model/trace.hpp"

namespace warpglass {

/// The driver turned down a launch that the device's general limits allow.
class LaunchRefused : public Error {
 public:
  using Error::Error;
};

/// Every call returns only when the device has finished it.
class DeviceBuffer {
 public:
  DeviceBuffer() = default;
  virtual ~DeviceBuffer() = default;
  DeviceBuffer(const DeviceBuffer&) = delete;
  DeviceBuffer& operator=(const DeviceBuffer&) = delete;

  virtual void set_all_bits() = 0;
  virtual void write(std::span<const std::byte> bytes) = 0;
  virtual void read(std::uint64_t offset, std::span<std::byte> bytes) const = 0;
};

using KernelArgument = std::variant<const DeviceBuffer*, std::span<const std::byte>>;

class DeviceProgram {
 public:
  DeviceProgram() = default;
  virtual ~DeviceProgram() = default;
  DeviceProgram(const DeviceProgram&) = delete;
  DeviceProgram& operator=(const DeviceProgram&) = delete;

  /// Runs a kernel to its end and returns its milliseconds by the device's events.
  virtual double launch(const std::string& kernel, const LaunchConfig& launch,
                        std::span<const KernelArgument> arguments) = 0;
  virtual std::optional<KernelResources> resources(const std::string& kernel) const = 0;
};

/// The few operations in which CUDA and OpenCL differ. `DriverBackend` holds the rest.
class Driver {
 public:
  Driver() = default;
  virtual ~Driver() = default;
  Driver(const Driver&) = delete;
  Driver& operator=(const Driver&) = delete;

  virtual const DeviceSpec& device() const = 0;
  /// Whether kernels can read their lane, their SM and the device's clock.
  virtual bool runs_ptx() const = 0;
  virtual std::unique_ptr<DeviceProgram> compile(const ProgramSource& source,
                                                 std::span<const std::string> kernels) = 0;
  virtual std::unique_ptr<DeviceBuffer> allocate(std::uint64_t bytes) = 0;
};

}  // namespace warpglass
