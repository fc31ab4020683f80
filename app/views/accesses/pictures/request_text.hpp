#pragma once

#include "app/views/accesses/pictures/shown_request.hpp"
#include "core/analysis/banks.hpp"
#include "core/analysis/coalescing.hpp"

namespace warpglass {

/// Where an address lies in its buffer or array.
struct ElementPlace {
  std::string_view name;
  std::uint32_t offset = 0;  ///< In bytes.
  /// The log does not know a shared array's type, nor that of a variable that the host never sees.
  std::optional<std::uint32_t> element_bytes;

  /// The element's, or with no known type the byte's.
  std::uint32_t index() const { return offset / element_bytes.value_or(1); }
};

std::optional<ElementPlace> element_at(const Trace& trace, const AccessLog& log, std::uint32_t address);
/// For `bytes` bytes from that place: "in[18]", "in[8…11]" or "byte 72 of s".
std::string element_name(const ElementPlace& place, std::uint32_t bytes);

Explanation explain_coalescing(const ShownRequest& request, const Coalescing& moved);
Explanation explain_banks(const ShownRequest& request, const BankUse& use);

}  // namespace warpglass
