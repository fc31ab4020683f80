#pragma once

#include <filesystem>

#include "core/model/kernel_info.hpp"
#include "core/model/launch_request.hpp"

namespace warpglass {

/// A launch of a user's kernel, as far as the user has stated it. The rest follows from the file.
struct FileLaunch {
  ProgramSource source;
  std::string kernel;
  std::optional<Dim3> grid;
  std::optional<Dim3> block;
  std::optional<std::uint32_t> shared_bytes;
  ArgumentTexts arguments;
  std::filesystem::path data_folder;
  /// In the window an argument that is not given gets a value, and one that the kernel no longer has is
  /// ignored.
  bool forgiving = false;

  bool operator==(const FileLaunch&) const = default;
};

LaunchConfig effective_launch(const FileLaunch& file, const KernelInfo& info);

/// The text of every argument: as given, else from the file's own launch, else one that suits the launch.
ArgumentTexts effective_arguments(const FileLaunch& file, const KernelInfo& info);

/// Throws if an argument is missing, unknown or unreadable.
LaunchRequest plan_launch(const FileLaunch& file, const KernelInfo& info, Api device_api);

}  // namespace warpglass
