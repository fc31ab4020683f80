#include "core/model/argument.hpp"

#include <charconv>
#include <cstring>
#include <random>

#include "core/model/error.hpp"
#include "core/model/text.hpp"

namespace warpglass {
namespace {

Fill parse_fill(std::string_view name, std::string_view text) {
  if (text == "random") return Fill::Random;
  if (text == "zeros") return Fill::Zeros;
  if (text == "ones") return Fill::Ones;
  if (text == "iota") return Fill::Iota;
  throw Error("The fill of {} must be random, zeros, ones or iota, not \"{}\".", name, text);
}

BufferShape parse_shape(std::string_view name, std::string_view text) {
  const std::string what = fmt::format("The size of {}", name);
  const auto sides = split(text, 'x');
  if (sides.size() > 2) throw Error("{} is a length or ROWSxCOLUMNS, not \"{}\".", what, text);
  const BufferShape shape{.rows = sides.size() == 2 ? parse_count(sides.front(), what) : 1,
                          .columns = parse_count(sides.back(), what)};
  if (element_count(shape) == 0) throw Error("{} cannot be zero.", what);
  return shape;
}

template <typename T>
T load(std::span<const std::byte> elements, std::size_t index) {
  T value{};
  std::memcpy(&value, elements.subspan(index * sizeof value, sizeof value).data(), sizeof value);
  return value;
}

// The standard fixes mt19937's output but not a distribution's, and a run must repeat on any machine.
template <typename T>
T random_element(std::mt19937& generator) {
  if constexpr (std::is_floating_point_v<T>) {
    return static_cast<T>(generator() >> 8U) / static_cast<T>(1U << 24U);
  } else {
    return static_cast<T>(generator() % 100);
  }
}

}  // namespace

std::size_t element_size(ElementType type) {
  return with_type(type, [](auto zero) { return sizeof zero; });
}

double element_value(ElementType type, std::span<const std::byte> elements, std::size_t index) {
  return with_type(type, [&]<typename T>(T) { return static_cast<double>(load<T>(elements, index)); });
}

std::string element_text(ElementType type, std::span<const std::byte> elements, std::size_t index) {
  return with_type(type, [&]<typename T>(T) { return fmt::format("{}", load<T>(elements, index)); });
}

Argument parse_scalar_argument(std::string_view name, ElementType type, std::string_view value) {
  const std::string text(trimmed(value));
  return with_type(type, [&](auto number) {
    const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (problem == std::errc::result_out_of_range) throw Error("{} does not fit the type of {}.", text, name);
    if (problem != std::errc{} || end != text.data() + text.size()) {
      throw Error("{} takes a {}, not \"{}\".", name,
                  std::is_integral_v<decltype(number)> ? "whole number" : "number", text);
    }
    Argument argument{.name = std::string(name), .type = type, .scalar = Bytes(sizeof number)};
    std::memcpy(argument.scalar.data(), &number, sizeof number);
    return argument;
  });
}

Argument parse_buffer_argument(std::string_view name, ElementType type, std::string_view value) {
  const auto colon = value.find(':');
  const BufferShape shape = parse_shape(name, value.substr(0, colon));
  if (saturating_multiply(element_count(shape), element_size(type)) > kMaxBufferBytes) {
    throw Error("{} would hold {}, past the limit of {} for one buffer.", name,
                counted(element_count(shape), "element"), byte_size_text(kMaxBufferBytes));
  }
  const Fill fill =
      colon == std::string_view::npos ? Fill::Random : parse_fill(name, trimmed(value.substr(colon + 1)));
  return {.name = std::string(name), .type = type, .buffer = BufferArgument{.shape = shape, .fill = fill}};
}

Bytes filled_buffer(std::string_view name, ElementType type, BufferShape shape, Fill fill) {
  Bytes bytes(element_count(shape) * element_size(type));
  if (fill == Fill::Zeros) return bytes;
  std::seed_seq seed(name.begin(), name.end());
  std::mt19937 generator(seed);
  with_type(type, [&]<typename T>(T) {
    for (std::size_t i = 0; i < element_count(shape); ++i) {
      T value = 1;
      if (fill == Fill::Iota) value = static_cast<T>(i);
      if (fill == Fill::Random) value = random_element<T>(generator);
      std::memcpy(&bytes[i * sizeof value], &value, sizeof value);
    }
  });
  return bytes;
}

}  // namespace warpglass
