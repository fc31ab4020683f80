#pragma once

#include "app/cli/launch_options.hpp"
#include "app/cli/output.hpp"

// Each command throws what it cannot do, and the command line reports that with status 2.
namespace warpglass {

ExitStatus devices_command(bool json);
ExitStatus examples_command(bool json);

struct RunOptions {
  LaunchOptions launch{.forgiving = false};
  std::vector<std::string> dumps;
  bool threads = false;
  std::optional<std::string> csv_file;
  std::optional<std::string> recording_file;
};
ExitStatus run_command(const RunOptions& options, bool json);

struct OccupancyOptions {
  std::string gpu;
  std::string block;
  std::string registers = "32";
  std::string shared_bytes = "0";
  std::optional<std::string> grid;
};
ExitStatus occupancy_command(const OccupancyOptions& options, bool json);

/// An empty `device_id` means the first CUDA GPU, else the simulator.
ExitStatus three_ways_command(const std::string& device_id, bool json);

struct GemmOptions {
  std::string device;
  std::string size;
  std::optional<std::string> kernels;
  std::optional<std::string> kernel_file;
};
ExitStatus gemm_command(const GemmOptions& options, bool json);

struct RenderOptions {
  LaunchOptions launch;
  bool source_given = false;
  std::string view = "threads";
  std::string output;
  std::string size = "1600x900";
  std::optional<std::string> colour;
  std::optional<std::string> label;
  std::optional<std::string> gpu;
  std::optional<std::string> registers;
  std::optional<std::string> select_block;
  std::optional<std::string> select_thread;
  std::optional<std::string> select_launch;
  std::optional<std::string> step;
  std::optional<std::string> finding;
  std::optional<std::string> against;
};
ExitStatus render_command(const RenderOptions& options, bool json);

}  // namespace warpglass
