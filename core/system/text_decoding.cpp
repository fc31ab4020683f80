#include "core/system/text_decoding.hpp"

#include <array>
#include <bit>
#include <optional>

#include "core/model/error.hpp"

namespace warpglass {
namespace {

/// Windows-1252 from 0x80 to 0x9F. Above that it is Latin-1, whose bytes are their own code points.
constexpr std::u16string_view kWindows1252 = u"€\uFFFD‚ƒ„…†‡ˆ‰Š‹Œ\uFFFDŽ\uFFFD\uFFFD‘’“”•–—˜™š›œ\uFFFDžŸ";

void append_utf8(std::string& text, char32_t point) {
  if (point < 0x80) {
    text += static_cast<char>(point);
    return;
  }
  const unsigned tail = 1U + (point >= 0x800 ? 1 : 0) + (point >= 0x10000 ? 1 : 0);
  text += static_cast<char>((0xFF80U >> tail) | (point >> (6 * tail)));
  for (unsigned i = tail; i-- > 0;) text += static_cast<char>(0x80U | ((point >> (6 * i)) & 0x3FU));
}

/// The length of the valid UTF-8 sequence at the start of `bytes`, or 0.
std::size_t utf8_length(std::string_view bytes) {
  const auto lead = static_cast<unsigned char>(bytes.front());
  if (lead < 0x80) return 1;
  const auto length = static_cast<std::size_t>(std::countl_one(lead));
  if (length < 2 || length > 4 || length > bytes.size()) return 0;
  char32_t point = lead & (0x7FU >> length);
  for (const char next : bytes.substr(1, length - 1)) {
    if ((static_cast<unsigned char>(next) & 0xC0U) != 0x80) return 0;
    point = (point << 6U) | (static_cast<unsigned char>(next) & 0x3FU);
  }
  constexpr std::array<char32_t, 5> kLeast{0, 0, 0x80, 0x800, 0x10000};
  return point >= kLeast.at(length) && point <= 0x10FFFF && (point < 0xD800 || point > 0xDFFF) ? length : 0;
}

std::optional<std::endian> utf16_order(std::string_view bytes) {
  if (bytes.size() < 2 || bytes.size() % 2 != 0) return {};
  // With no mark, a first letter in ASCII still shows the order.
  if (bytes.starts_with("\xFF\xFE") || (bytes[0] != 0 && bytes[1] == 0)) return std::endian::little;
  if (bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[1] != 0)) return std::endian::big;
  return {};
}

std::string from_utf16(std::string_view bytes, std::endian order) {
  const std::size_t high = order == std::endian::big ? 0 : 1;
  const auto unit = [&](std::size_t at) -> char32_t {
    if (at >= bytes.size()) return 0;
    return static_cast<unsigned char>(bytes[at + high]) * 256U +
           static_cast<unsigned char>(bytes[at + 1 - high]);
  };
  std::string text;
  for (std::size_t at = 0; at < bytes.size(); at += 2) {
    char32_t point = unit(at);
    if (point >> 10U == 0x36 && unit(at + 2) >> 10U == 0x37) {
      at += 2;
      point = 0x10000 + ((point & 0x3FFU) << 10U) + (unit(at) & 0x3FFU);
    }
    append_utf8(text, point >= 0xD800 && point <= 0xDFFF ? 0xFFFD : point);
  }
  return text;
}

}  // namespace

std::string decode_text(std::string_view bytes, std::string_view name) {
  std::string converted;
  if (const auto order = utf16_order(bytes)) bytes = converted = from_utf16(bytes, *order);
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (bytes.find('\0') != std::string_view::npos) throw Error("{} is not a text file.", name);

  std::string text;
  text.reserve(bytes.size());
  while (!bytes.empty()) {
    const std::size_t length = utf8_length(bytes);
    const auto byte = static_cast<unsigned char>(bytes.front());
    if (byte == '\r') {
      if (!bytes.starts_with("\r\n")) text += '\n';
    } else if (length > 0) {
      text.append(bytes.substr(0, length));
    } else {
      append_utf8(text, byte < 0xA0 ? kWindows1252[byte - 0x80] : char16_t{byte});
    }
    bytes.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text;
}

}  // namespace warpglass
