#pragma once

#include <cstdint>
#include <filesystem>

namespace warpglass {

enum class FileKind : std::uint8_t {
  Source,
  Recording,            ///< Of a launch.
  ExperimentRecording,  ///< Of the GEMM, Memory or Multi-GPU lab.
  Lesson
};

/// What a file that the window is given is meant as. Whether it is sound shows when it is opened.
FileKind kind_of_file(const std::filesystem::path& path);

}  // namespace warpglass
