#pragma once

#include "core/experiments/gemm/problem.hpp"

namespace warpglass {

/// Throws, with the memory needed and free, unless the three matrices fit. `bench` is null for the simulator.
void require_room(GemmShape shape, Precision precision, const DeviceSpec& device, const DeviceBench* bench);

/// A, B and C on a device.
class DeviceMatrices {
 public:
  DeviceMatrices(Driver& driver, GemmShape shape, Precision precision);

  void load(const GemmProblem& problem);
  /// Fills C with NaN, so that an element that is not written fails.
  void poison_output() { c_->set_all_bits(); }
  std::vector<float> output() const;
  GemmOperands operands() const { return {a_.get(), b_.get(), c_.get(), shape_, precision_}; }

 private:
  void write(DeviceBuffer& buffer, std::span<const float> values) const;

  GemmShape shape_;
  Precision precision_;
  std::unique_ptr<DeviceBuffer> a_;
  std::unique_ptr<DeviceBuffer> b_;
  std::unique_ptr<DeviceBuffer> c_;
};

}  // namespace warpglass
