#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace warpglass {

/// Nothing if the variable is unset or empty.
std::optional<std::string> environment_variable(const char* name);

/// Leaves a value that the user chose. Call it before the library that reads it starts its threads.
void set_default_environment_variable(const char* name, const std::string& value);

std::filesystem::path executable_folder();

}  // namespace warpglass
