#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

namespace warpglass::ptx {

enum class Space : std::uint8_t { Generic, Global, Shared, Local, Const, Param, Register };

enum class Type : std::uint8_t {
  Pred,
  B8,
  B16,
  B32,
  B64,
  B128,
  U8,
  U16,
  U32,
  U64,
  S8,
  S16,
  S32,
  S64,
  F16,
  F16x2,
  BF16,
  BF16x2,
  F32,
  F64,
  Handle  ///< A texture, sampler or surface reference.
};

/// Names come without their dot.
std::optional<Type> type_named(std::string_view name);
std::optional<Space> space_named(std::string_view name);

std::uint32_t size_of(Type type);

constexpr bool is_signed(Type type) {
  return type >= Type::S8 && type <= Type::S64;
}

constexpr bool is_float(Type type) {
  return type >= Type::F16 && type <= Type::F64;
}

/// Two 16-bit floats in one register.
constexpr bool is_packed(Type type) {
  return type == Type::F16x2 || type == Type::BF16x2;
}

}  // namespace warpglass::ptx
