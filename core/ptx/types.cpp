#include "core/ptx/types.hpp"

#include <array>

namespace warpglass::ptx {
namespace {

struct TypeEntry {
  std::string_view name;
  std::uint32_t size = 0;
};

/// In the order of `Type`.
constexpr auto kTypes = std::to_array<TypeEntry>(
    {{"pred", 1}, {"b8", 1},    {"b16", 2},  {"b32", 4},    {"b64", 8}, {"b128", 16}, {"u8", 1},
     {"u16", 2},  {"u32", 4},   {"u64", 8},  {"s8", 1},     {"s16", 2}, {"s32", 4},   {"s64", 8},
     {"f16", 2},  {"f16x2", 4}, {"bf16", 2}, {"bf16x2", 4}, {"f32", 4}, {"f64", 8},   {"texref", 8}});

}  // namespace

std::optional<Type> type_named(std::string_view name) {
  for (std::size_t i = 0; i < kTypes.size(); ++i) {
    if (kTypes[i].name == name) return static_cast<Type>(i);
  }
  if (name == "samplerref" || name == "surfref") return Type::Handle;
  return std::nullopt;
}

std::optional<Space> space_named(std::string_view name) {
  if (name == "global") return Space::Global;
  if (name == "shared" || name == "shared::cta") return Space::Shared;
  if (name == "local") return Space::Local;
  if (name == "const") return Space::Const;
  if (name == "param" || name == "param::entry" || name == "param::func") return Space::Param;
  if (name == "reg") return Space::Register;
  return std::nullopt;
}

std::uint32_t size_of(Type type) {
  return kTypes[static_cast<std::size_t>(type)].size;
}

}  // namespace warpglass::ptx
