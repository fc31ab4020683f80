#include <CLI/CLI.hpp>
#include <algorithm>
#include <span>

#include "app/cli/commands.hpp"
#include "app/shell/window.hpp"
#include "core/model/error.hpp"

namespace warpglass {
namespace {

CLI::Option* add_launch_options(CLI::App& command, LaunchOptions& options) {
  command.add_option("--kernel", options.kernel, "The kernel to launch")->type_name("NAME");
  command.add_option("--grid", options.grid, "Blocks, or OpenCL work-groups")->type_name("X[,Y[,Z]]");
  command.add_option("--block", options.block, "Threads in each block")->type_name("X[,Y[,Z]]");
  command.add_option("--data", options.data, "Size of the data; without --grid, the grid covers it")
      ->type_name("X[,Y[,Z]]");
  command.add_option("--shared-bytes", options.shared_bytes, "Dynamic shared memory for each block")
      ->type_name("N");
  command
      .add_option("--arg", options.arguments,
                  "A scalar (n=400) or a buffer (a=400, a=64x32:zeros, a=@data.csv)")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  command.add_option("--device", options.device, "As the devices command lists them")->type_name("ID");
  command.add_option("--timeout", options.timeout_seconds, "Stop a kernel that runs longer (default 10)")
      ->type_name("SECONDS");
  command
      .add_option("--trace-budget", options.trace_budget,
                  fmt::format("Warp events to trace (default {}); 0 turns tracing off", kDefaultTraceBudget))
      ->type_name("N");
  command
      .add_option("--trace-block", options.trace_block, "The block to trace first, if not all fit the budget")
      ->type_name("X[,Y[,Z]]");
  command
      .add_option(
          "--pending-limit", options.pending_limit,
          fmt::format("Child launches that may be pending at once (default {})", kDefaultPendingLimit))
      ->type_name("N");
  command
      .add_option("--heap-bytes", options.heap_bytes,
                  fmt::format("The heap for malloc in a kernel (default {})", kDefaultHeapBytes))
      ->type_name("N");
  command
      .add_option("--host-frees", options.host_frees,
                  "After the run, give cudaFree the pointer that the kernel left at the start of this buffer")
      ->type_name("NAME");
  return command.add_option(
      "source", options.source,
      "A .cu or .cl file, a .wgrec recording, or a name that the examples command lists");
}

void add_run_options(CLI::App& command, RunOptions& options) {
  add_launch_options(command, options.launch)->required();
  command.add_option("--dump", options.dumps, "Print a buffer after the run")
      ->type_name("NAME")
      ->allow_extra_args(false);
  command.add_flag("--threads", options.threads, "Print each thread's record");
  command.add_option("--csv", options.csv_file, "Write each thread's record to a file")->type_name("FILE");
  command.add_option("--save", options.recording_file, "Write a recording of the run")
      ->type_name("FILE.wgrec");
}

void add_occupancy_options(CLI::App& command, OccupancyOptions& options) {
  command.add_option("--gpu", options.gpu, "A profile, such as h200, or a device")
      ->type_name("ID")
      ->required();
  command.add_option("--block", options.block, "Threads in each block")->type_name("N")->required();
  command.add_option("--registers", options.registers, "Registers for each thread (default 32)")
      ->type_name("N");
  command.add_option("--shared-bytes", options.shared_bytes, "Shared memory for each block")->type_name("N");
  command.add_option("--grid", options.grid, "Blocks in the grid, to count waves")->type_name("N");
}

void add_gemm_options(CLI::App& command, GemmOptions& options) {
  command
      .add_option("--device", options.device, "As the devices command lists them; sim verifies without times")
      ->type_name("ID");
  command.add_option("--size", options.size, "A is M by K, and B is K by N")->type_name("M,N,K")->required();
  command.add_option("--kernels", options.kernels, "The rungs and libraries to run (default: all)")
      ->type_name("A,B");
  command.add_option("--kernel-file", options.kernel_file, "Your own FP32 kernel, as one more rung")
      ->type_name("FILE");
}

void add_render_options(CLI::App& command, RenderOptions& options) {
  add_launch_options(command, options.launch)->each([&](const std::string&) { options.source_given = true; });
  command
      .add_option(
          "--view", options.view,
          "threads, warps, volume, data, timeline, records, buffers, output, editor, ptx, occupancy, "
          "devices, accesses, coalescing, banks, divergence, compare, findings, launch-tree or three-ways")
      ->type_name("NAME");
  command.add_option("--output", options.output, "The picture to write")->type_name("FILE.png")->required();
  command.add_option("--size", options.size, "In pixels (default 1600x900)")->type_name("WxH");
  command.add_option("--colour", options.colour, "block, warp, lane, local-id, global-id, sm or start-order")
      ->type_name("NAME");
  command.add_option("--label", options.label, "As for --colour")->type_name("NAME");
  command.add_option("--gpu", options.gpu, "The profile or device for the occupancy and devices views")
      ->type_name("ID");
  command.add_option("--registers", options.registers, "For the occupancy view")->type_name("N");
  command
      .add_option("--select-launch", options.select_launch,
                  "The grid of a launch tree to show, where 0 is the host's")
      ->type_name("ID");
  command.add_option("--select-block", options.select_block, "The block to show")->type_name("X[,Y[,Z]]");
  command.add_option("--select-thread", options.select_thread, "The thread to show")->type_name("X[,Y[,Z]]");
  command.add_option("--step", options.step, "That warp's step in the view, from 1")->type_name("N");
  command.add_option("--finding", options.finding, "The finding to show, from 1, in the view that suits it")
      ->type_name("N");
  command.add_option("--against", options.against, "What the compare view compares with (default: the twin)")
      ->type_name("FILE|EXAMPLE");
}

struct WindowArguments {
  LaunchOptions launch;
  std::optional<std::string> size;
  std::string transcript_file;
};

ExitStatus window_command(const WindowArguments& arguments) {
  run_window({.form = form_from(arguments.launch),
              .device_id = arguments.launch.device,
              .size = arguments.size ? std::optional(parse_pixel_size(*arguments.size)) : std::nullopt,
              .transcript_file = arguments.transcript_file});
  return ExitStatus::Fine;
}

ExitStatus dispatch(int argc, char** argv) {
  CLI::App app("Runs GPU kernels and shows what their threads did. With no command, opens the window.",
               "warpglass");
  app.set_version_flag("--version", "Warpglass " WARPGLASS_VERSION);
  app.require_subcommand(0, 1);
  WindowArguments window;
  add_launch_options(app, window.launch);
  app.add_option("--size", window.size, "Of the window, in pixels")->type_name("WxH");
  app.add_option("--transcript", window.transcript_file, "Keep the window's texts and controls in this file")
      ->type_name("FILE");

  bool json = false;
  const auto add_command = [&](const char* name, const char* description) {
    CLI::App* command = app.add_subcommand(name, description);
    command->add_flag("--json", json, "Print one JSON object");
    return command;
  };
  const CLI::App* devices = add_command("devices", "List the devices and the GPU profiles");
  const CLI::App* examples = add_command("examples", "List the examples");
  RunOptions run_options;
  CLI::App* run = add_command("run", "Run a kernel and report what it did");
  add_run_options(*run, run_options);
  OccupancyOptions occupancy_options;
  CLI::App* occupancy = add_command("occupancy", "Count the blocks that fit on one SM");
  add_occupancy_options(*occupancy, occupancy_options);
  std::string three_ways_device;
  CLI::App* three_ways =
      add_command("three-ways", "Time launching from the device, from the host and as one flat grid");
  three_ways->add_option("--device", three_ways_device, "A CUDA GPU, or sim to verify without times")
      ->type_name("ID");
  GemmOptions gemm_options;
  CLI::App* gemm =
      add_command("gemm", "Verify and time matrix products, from the naive kernel to the library");
  add_gemm_options(*gemm, gemm_options);
  RenderOptions render_options;
  CLI::App* render = add_command("render", "Draw a view into a PNG file, with no display");
  add_render_options(*render, render_options);

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitStatus::Fine;
  } catch (const CLI::ParseError& problem) {
    throw Error("{}. See warpglass --help.", problem.what());
  }
  if (app.get_subcommands().empty()) return window_command(window);
  for (const CLI::Option* option : app.get_options()) {
    if (option->count() > 0) throw Error("{} belongs after the command.", option->get_name());
  }
  if (devices->parsed()) return devices_command(json);
  if (examples->parsed()) return examples_command(json);
  if (run->parsed()) return run_command(run_options, json);
  if (occupancy->parsed()) return occupancy_command(occupancy_options, json);
  if (three_ways->parsed()) return three_ways_command(three_ways_device, json);
  if (gemm->parsed()) return gemm_command(gemm_options, json);
  return render_command(render_options, json);
}

ExitStatus report_failure(const char* message, std::span<char*> arguments) noexcept {
  std::fprintf(stderr, "warpglass: %s\n", message);
  try {
    // Looked up here, since the failure may be that the arguments could not be parsed.
    if (std::ranges::count(arguments, std::string_view("--json")) > 0) {
      Json report = json_report();
      report["error"] = message;
      print_json(report);
    }
  } catch (const std::exception&) {
    std::fputs("warpglass: The report could not be written.\n", stderr);
  }
  return ExitStatus::CannotRun;
}

}  // namespace
}  // namespace warpglass

int main(int argc, char** argv) {
  try {
    const warpglass::ExitStatus status = warpglass::dispatch(argc, argv);
    if (std::fflush(stdout) != 0) throw warpglass::Error("The output could not be written.");
    return static_cast<int>(status);
  } catch (const std::exception& problem) {
    return static_cast<int>(
        warpglass::report_failure(problem.what(), {argv, static_cast<std::size_t>(argc)}));
  }
}
