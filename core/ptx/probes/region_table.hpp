#pragma once

#include "core/ptx/memory_map.hpp"

namespace warpglass::ptx {

/// `warpglass_regions`, in which probes look up what memory there is. The host fills in the entries of the
/// buffers, and the rest are initialised in the PTX, where alone their addresses have names.
class RegionTable {
 public:
  struct Entry {
    const Variable* variable = nullptr;
    std::uint32_t index = 0;
    std::uint32_t log_start = 0;
    std::uint32_t log_number = 0;
  };

  /// The table will stand at offset `position` of the PTX, and can name only variables that are declared
  /// before it.
  RegionTable(const Module& module, const Reach& reach, const MemoryMap& map, std::size_t buffers,
              std::uint32_t position);

  std::uint32_t size() const;
  /// Shared arrays, `__device__` variables and `__constant__` ones.
  const std::vector<Entry>& variables() const { return variables_; }
  /// Null if it is not traced.
  const Entry* find(std::string_view name) const;
  /// Whether the kernel can rightly use memory that the table lacks, such as the device's heap.
  bool is_open_ended() const { return is_open_ended_; }

  std::string definition() const;

 private:
  std::uint32_t first_variable_;
  std::vector<Entry> variables_;
  bool is_open_ended_ = false;
};

}  // namespace warpglass::ptx
