#include "app/cli/commands.hpp"
#include "app/shell/window.hpp"

namespace warpglass {
namespace {

struct WindowArguments {
  LaunchOptions launch;
  std::optional<std::string> size;
  std::string transcript_file;
};

ExitStatus window_command(const WindowArguments& arguments, const CommonOptions& common) {
  run_window({.form = form_from(arguments.launch),
              .device_id = arguments.launch.device,
              .size = arguments.size ? std::optional(parse_pixel_size(*arguments.size)) : std::nullopt,
              .transcript_file = arguments.transcript_file,
              .workers = common.workers});
  return ExitStatus::Fine;
}

}  // namespace

Action define_window(CLI::App& program) {
  const auto window = std::make_shared<WindowArguments>();
  add_launch_options(program, window->launch);
  program.add_option("--size", window->size, "Of the window, in pixels")->type_name("WxH");
  program
      .add_option("--transcript", window->transcript_file,
                  "Keep the window's texts and controls in this file")
      ->type_name("FILE");
  return [window](const CommonOptions& common) { return window_command(*window, common); };
}

}  // namespace warpglass
