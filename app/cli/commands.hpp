#pragma once

#include <CLI/CLI.hpp>

#include "app/cli/launch_options.hpp"
#include "app/cli/output.hpp"

// Each command throws what it cannot do, and the command line reports that with status 2.
namespace warpglass {

ExitStatus devices_command(const CommonOptions& common);
ExitStatus examples_command(const CommonOptions& common);

struct RunOptions {
  LaunchOptions launch{.forgiving = false};
  std::vector<std::string> dumps;
  bool threads = false;
  std::optional<std::string> csv_file;
  std::optional<std::string> recording_file;
};
ExitStatus run_command(const RunOptions& options, const CommonOptions& common);

struct OccupancyOptions {
  std::string gpu;
  std::string block;
  std::string registers = "32";
  std::string shared_bytes = "0";
  std::optional<std::string> grid;
};
ExitStatus occupancy_command(const OccupancyOptions& options, const CommonOptions& common);

/// An empty `device_id` means the first CUDA GPU, else the simulator.
ExitStatus three_ways_command(const std::string& device_id, const CommonOptions& common);

using Action = std::function<ExitStatus(const CommonOptions&)>;

// Each of these gives `command` its options, and returns what to do once they are parsed.
Action define_gemm(CLI::App& command);
Action define_memory(CLI::App& command);
Action define_split(CLI::App& command);
Action define_lessons(CLI::App& command);
Action define_render(CLI::App& command);
Action define_window(CLI::App& program);

CLI::Option* add_launch_options(CLI::App& command, LaunchOptions& options);

}  // namespace warpglass
