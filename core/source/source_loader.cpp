#include "core/source/source_loader.hpp"

#include "core/model/diagnostic.hpp"
#include "core/model/error.hpp"
#include "core/model/text.hpp"
#include "core/source/scanned_source.hpp"
#include "core/system/files.hpp"
#include "core/system/text_decoding.hpp"

namespace warpglass {
namespace {

constexpr std::size_t kMostHeaders = 64;

std::string read_source_text(const std::filesystem::path& path) {
  return decode_text(read_file(path, kMaxSourceBytes), path.string());
}

}  // namespace

ProgramSource with_local_headers(const std::filesystem::path& path, std::string text,
                                 const HeaderCheck& check) {
  if (text.size() > kMaxSourceBytes)
    throw Error("{} is larger than the limit of {}.", path.string(), byte_size_text(kMaxSourceBytes));
  ProgramSource source{.main = {.name = path.filename().string(), .text = std::move(text)}, .is_users = true};
  std::set<std::string> seen{source.main.name};
  std::vector<std::string> wanted;
  const auto want_includes_of = [&](const SourceFile& file) {
    for (const Include& include : includes_of(file)) {
      if (seen.insert(include.path).second) wanted.push_back(include.path);
    }
  };
  want_includes_of(source.main);
  while (!wanted.empty()) {
    const std::string name = wanted.back();
    wanted.pop_back();
    std::error_code absent;
    const std::filesystem::path header = path.parent_path() / name;
    if (check) check(header);
    // A program built from "random.cu" must not pass for <random>.
    if (!header.has_extension() || !std::filesystem::is_regular_file(header, absent)) continue;
    if (source.headers.size() == kMostHeaders)
      throw Error("{} includes more than {} local headers.", source.main.name, kMostHeaders);
    source.headers.push_back({.name = name, .text = read_source_text(header)});
    want_includes_of(source.headers.back());
  }
  return source;
}

ProgramSource load_source(const std::filesystem::path& path, const HeaderCheck& check) {
  return with_local_headers(path, read_source_text(path), check);
}

}  // namespace warpglass
