#include "core/system/files.hpp"

#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>

#include "core/model/error.hpp"
#include "core/model/text.hpp"

namespace warpglass {
namespace {

namespace fs = std::filesystem;

std::string last_system_error() {
  return std::generic_category().message(errno);
}

void write_directly(const fs::path& path, const fs::path& shown_as,
                    const std::function<void(std::ostream&)>& write) {
  std::ofstream stream(path, std::ios::binary);
  if (stream) {
    write(stream);
    stream.close();
  }
  if (!stream) throw Error("Cannot write {}: {}.", shown_as.string(), last_system_error());
}

}  // namespace

std::string read_file(const fs::path& path, std::uint64_t max_bytes) {
  std::ifstream stream(path, std::ios::binary);
  std::string content;
  std::array<char, 1U << 16U> chunk{};
  while (stream && content.size() <= max_bytes) {
    stream.read(chunk.data(), chunk.size());
    content.append(chunk.data(), static_cast<std::size_t>(stream.gcount()));
  }
  if (content.size() > max_bytes) {
    throw Error("{} is larger than the limit of {}.", path.string(), byte_size_text(max_bytes));
  }
  if (!stream.eof()) throw Error("Cannot read {}: {}.", path.string(), last_system_error());
  return content;
}

void write_file_atomically(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  std::error_code problem;
  const fs::file_status status = fs::status(path, problem);
  if (fs::exists(status) && !fs::is_regular_file(status)) {
    // Renaming over a pipe or a device such as /dev/stdout would replace it.
    write_directly(path, path, write);
    return;
  }
  const fs::path target = fs::exists(status) ? fs::canonical(path) : path;
  const fs::path partial = fmt::format("{}.{}.partial", target.string(), getpid());
  try {
    write_directly(partial, path, write);
    if (fs::exists(status)) fs::permissions(partial, status.permissions(), problem);
    fs::rename(partial, target, problem);
    if (problem) throw Error("Cannot write {}: {}.", path.string(), problem.message());
  } catch (...) {
    fs::remove(partial, problem);
    throw;
  }
}

}  // namespace warpglass
