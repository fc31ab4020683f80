#pragma once

#include "core/backends/common/driver.hpp"

namespace warpglass {

class LaunchQueue;

struct StreamedUpload {
  const DeviceBuffer* buffer = nullptr;
  std::span<const std::byte> bytes;
};

/// Copies to the device, a kernel, and a copy back. Its host memory should be pinned, and must be left alone
/// until it has been waited for.
struct StreamedLaunch {
  std::vector<StreamedUpload> uploads;
  std::string kernel;
  LaunchConfig launch;
  std::vector<KernelArgument> arguments;
  const DeviceBuffer* output = nullptr;
  std::span<std::byte> destination;
};

struct TimedSpan {
  double start_ms = 0;
  double end_ms = 0;

  double length_ms() const { return end_ms - start_ms; }
};

/// By the device's events, since `start_clock`.
struct StreamedTimes {
  TimedSpan upload;
  TimedSpan compute;
  TimedSpan download;
};

struct SensorReading {
  std::optional<double> watts;
  std::optional<double> celsius;
};

/// Copies that overlap a device's kernels: uploads, kernels and downloads each keep their own order, and one
/// launch's copies may run beside another's kernel.
class DeviceStreams {
 public:
  DeviceStreams() = default;
  virtual ~DeviceStreams() = default;
  DeviceStreams(const DeviceStreams&) = delete;
  DeviceStreams& operator=(const DeviceStreams&) = delete;

  /// Sets the zero of the times to a moment within this call. Nothing may be in flight.
  virtual void start_clock() = 0;
  /// Where a device's memory is the host's, lends a buffer's own bytes, so that uploading them copies
  /// nothing. The loan ends with that upload, or with `end_loans`. Empty on other devices.
  virtual std::span<std::byte> lend(const DeviceBuffer& /*buffer*/, std::uint64_t /*bytes*/) { return {}; }
  virtual void end_loans() {}
  /// Returns at once. `queue` is of a program on the same driver.
  virtual void submit(LaunchQueue& queue, const StreamedLaunch& work) = 0;
  virtual StreamedTimes wait_for_oldest() = 0;
  /// Empty where the device does not say.
  virtual SensorReading read_sensors() const { return {}; }
};

}  // namespace warpglass
