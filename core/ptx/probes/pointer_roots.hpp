#pragma once

#include <set>
#include <span>

#include "core/ptx/module.hpp"

namespace warpglass::ptx {

/// The variable, or the pointer among a kernel's parameters, from which an address was worked out.
struct PointerRoot {
  std::string_view name;
  std::uint64_t offset = 0;  ///< Within a parameter that is a struct.
  bool is_parameter = false;

  auto operator<=>(const PointerRoot&) const = default;
};

/// Tells which array an access means, however far out of range its index is. It points into the function.
class PointerRoots {
 public:
  PointerRoots(const Module& module, const Function& function);

  /// Nothing where the code leaves a doubt: for a pointer that was loaded, or chosen among several.
  std::optional<PointerRoot> root_of(const Operand& address) const;
  bool is_variable(std::string_view name) const { return variables_.contains(name); }

 private:
  struct Origin {
    enum class Kind : std::uint8_t { Unset, Number, Rooted, Mixed };
    Kind kind = Kind::Unset;
    PointerRoot root;

    bool operator==(const Origin&) const = default;
  };

  static Origin either(const Origin& a, const Origin& b);
  static Origin sum(const Origin& a, const Origin& b);
  Origin origin_of(const Operand& operand) const;
  Origin scrambled(std::span<const Operand> operands) const;
  Origin result_of(const Instruction& instruction) const;

  const Function& function_;
  std::set<std::string_view> variables_;
  std::set<std::string_view> written_;
  /// A 64-bit parameter may be a size. One that is converted to a global address is a pointer.
  std::set<std::string_view> converted_;
  std::map<std::string_view, Origin> registers_;
};

}  // namespace warpglass::ptx
