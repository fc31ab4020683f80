#pragma once

#include <atomic>
#include <deque>

#include "core/backends/simulator/machine/kernel.hpp"
#include "core/backends/simulator/simulated_program.hpp"
#include "core/ptx/module.hpp"

namespace warpglass::sim {

struct Allocation {
  std::string name;
  std::span<std::byte> bytes;
  bool writable = true;
  bool written = false;
  /// While blocks run side by side: for each word, which cores have used it and how.
  std::vector<std::atomic<std::uint8_t>> users;
  std::vector<std::byte> checkpoint;

  /// Call before `core` touches the bytes. Throws `Contention` if the order of the cores could matter.
  void claim(std::uint64_t offset, std::uint64_t size, std::uint8_t core, bool writes);
};

/// The kernel's parameters, the module's variables and the launch's buffers.
class GlobalMemory {
 public:
  static constexpr unsigned kMaxCores = 64;

  /// Throws if the arguments or variables do not fit the kernel.
  GlobalMemory(const ptx::Module& module, const Kernel& kernel, const SimulatedLaunch& launch);

  /// The allocation in whose window `address` lies, or null.
  Allocation* near(Bits address);

  std::span<const Allocation> allocations() const { return allocations_; }

  /// The size of the allocations written so far.
  std::uint64_t written_bytes() const;
  /// Starts watching the allocations written so far. A write to any other counts as contention.
  void begin_sharing();
  void end_sharing(bool keeps_writes);

  void copy_variables_out() const;

 private:
  void add_owned(std::string name, std::uint64_t bytes, bool writable);
  void add_variables(const ptx::Module& module);
  /// Returns its allocation.
  std::size_t fill_variable(const ptx::Module& module, const std::string& symbol,
                            std::span<const std::byte> bytes);
  void fill_pointers(const SimulatedStruct& whole, std::span<std::byte> copy);
  void bind_arguments(const Kernel& kernel, const SimulatedLaunch& launch);
  Bits address_of(const SimulatedBuffer& buffer);

  std::deque<std::vector<std::byte>> storage_;
  std::vector<Allocation> allocations_;
  std::vector<std::pair<std::size_t, std::span<std::byte>>> bound_variables_;
};

}  // namespace warpglass::sim
