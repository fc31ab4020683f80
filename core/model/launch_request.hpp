#pragma once

#include <string>
#include <vector>

#include "core/model/argument.hpp"
#include "core/model/launch_config.hpp"

namespace warpglass {

inline constexpr double kDefaultTimeoutSeconds = 10;

struct SourceFile {
  std::string name;
  std::string text;

  bool operator==(const SourceFile&) const = default;
};

struct ProgramSource {
  SourceFile main;
  std::vector<SourceFile> headers;

  bool operator==(const ProgramSource&) const = default;
};

struct LaunchRequest {
  ProgramSource source;
  std::string kernel;
  LaunchConfig launch;
  std::vector<Argument> arguments;
  /// The kernel takes a `Log*` (kernels/record.cuh) after `arguments`, and the trace gets a thread log.
  bool records_threads = false;
  double timeout_seconds = kDefaultTimeoutSeconds;

  bool operator==(const LaunchRequest&) const = default;
};

}  // namespace warpglass
