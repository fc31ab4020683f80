#include "core/system/environment.hpp"

#include <cstdlib>

namespace warpglass {

std::optional<std::string> environment_variable(const char* name) {
  const char* value = std::getenv(name);
  if (value == nullptr || *value == '\0') return {};
  return value;
}

void set_default_environment_variable(const char* name, const std::string& value) {
  if (!environment_variable(name)) setenv(name, value.c_str(), 1);
}

std::filesystem::path executable_folder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

}  // namespace warpglass
