#include "app/documents/saved_source.hpp"

#include <unistd.h>

#include "core/model/diagnostic.hpp"
#include "core/model/error.hpp"
#include "core/model/text.hpp"
#include "core/system/files.hpp"
#include "core/system/text_decoding.hpp"

namespace warpglass {
namespace {

constexpr std::string_view kUtf8Mark = "\xEF\xBB\xBF";
/// The limit is on the text, so that whatever was saved opens again. A newline in UTF-16 takes four bytes.
constexpr std::uint64_t kMaxEncodedBytes = 4 * kMaxSourceBytes + 4;

}  // namespace

SavedSource read_saved_source(const std::filesystem::path& path) {
  const auto too_large = [&] {
    return Error("{} is larger than the limit of {}.", path.string(), byte_size_text(kMaxSourceBytes));
  };
  std::error_code problem;
  if (std::filesystem::exists(path, problem)) {
    // Reading a pipe could block the window for ever.
    if (!std::filesystem::is_regular_file(path, problem)) throw Error("{} is not a file.", path.string());
    if (std::filesystem::file_size(path, problem) > kMaxEncodedBytes && !problem) throw too_large();
  }
  const std::string bytes = read_file(path, kMaxEncodedBytes);
  const auto holds = [&](std::string_view part) { return bytes.find(part) != std::string::npos; };
  SavedSource source{.text = decode_text(bytes, path.string()),
                     .crlf = holds("\r\n") || holds({"\r\0\n", 3}),
                     .byte_order_mark = bytes.starts_with(kUtf8Mark)};
  if (source.text.size() > kMaxSourceBytes) throw too_large();
  return source;
}

void write_saved_source(const std::filesystem::path& path, const SavedSource& source) {
  std::error_code problem;
  // A rename would replace a read-only file without complaint.
  if (std::filesystem::exists(path, problem) && access(path.c_str(), W_OK) != 0) {
    throw Error("{} is read-only. Save under another name.", path.string());
  }
  write_file_atomically(path, [&](std::ostream& out) {
    if (source.byte_order_mark) out << kUtf8Mark;
    for (const char letter : source.text) {
      if (letter == '\n' && source.crlf) out.put('\r');
      out.put(letter);
    }
  });
}

}  // namespace warpglass
