#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace warpglass {

using Bytes = std::vector<std::byte>;

inline constexpr std::uint64_t kMaxBufferBytes = std::uint64_t{256} << 20U;

enum class ElementType : std::uint8_t { Int32, Float32 };

/// Calls `function` with a zero of the C++ type that `type` names.
template <typename Function>
decltype(auto) with_type(ElementType type, const Function& function) {
  if (type == ElementType::Int32) return function(std::int32_t{});
  return function(float{});
}

std::size_t element_size(ElementType type);
double element_value(ElementType type, std::span<const std::byte> elements, std::size_t index);

/// The shortest text that reads back as the same value.
std::string element_text(ElementType type, std::span<const std::byte> elements, std::size_t index);

enum class Fill : std::uint8_t { Random, Zeros, Ones, Iota };

struct BufferShape {
  std::uint32_t rows = 1;
  std::uint32_t columns = 1;

  bool operator==(const BufferShape&) const = default;
};

constexpr std::uint64_t element_count(BufferShape shape) {
  return std::uint64_t{shape.rows} * shape.columns;
}

struct BufferArgument {
  BufferShape shape;
  /// With no fill nothing is copied in, and the device's copy starts with all bits set (NaN as a float).
  std::optional<Fill> fill;
  bool copy_back = false;

  bool operator==(const BufferArgument&) const = default;
};

/// One kernel argument: a pointer if `buffer` is set, else the bytes of `scalar`.
struct Argument {
  std::string name;
  ElementType type = ElementType::Int32;
  Bytes scalar;
  std::optional<BufferArgument> buffer;

  bool operator==(const Argument&) const = default;
};

/// Reads the VALUE of `--arg NAME=VALUE` for a scalar: "400".
Argument parse_scalar_argument(std::string_view name, ElementType type, std::string_view value);
/// Reads the VALUE of `--arg NAME=VALUE` for a pointer: "400", "64x32:zeros".
Argument parse_buffer_argument(std::string_view name, ElementType type, std::string_view value);

/// The contents that a buffer starts with. Random values depend only on `name` and the position.
Bytes filled_buffer(std::string_view name, ElementType type, BufferShape shape, Fill fill);

}  // namespace warpglass
