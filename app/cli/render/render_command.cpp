#include "app/cli/commands.hpp"
#include "app/cli/render/render_paths.hpp"

namespace warpglass {
namespace {

void add_render_options(CLI::App& command, RenderOptions& options) {
  add_launch_options(command, options.launch)->each([&](const std::string&) { options.source_given = true; });
  command.add_option("--view", options.view, view_names())->type_name("NAME");
  command.add_option("--output", options.output, "The picture to write")
      ->type_name("FILE.png|FILE.svg")
      ->required();
  command.add_option("--size", options.size, "In pixels (default 1600x900)")->type_name("WxH");
  command.add_option("--area", options.area, "window (default), or lab for no rail and top bar")
      ->type_name("NAME");
  command.add_option("--theme", options.theme, "light (default), dark or high-contrast")->type_name("NAME");
  command.add_option("--scale", options.scale, "fit (default), or 75 to 300")->type_name("PERCENT");
  command.add_option("--language", options.language, "en (default), es or pt")->type_name("CODE");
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
  command.add_option("--set", options.settings, "A setting of the gemm, memory or multi-gpu view")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

}  // namespace

Action define_render(CLI::App& command) {
  const auto options = std::make_shared<RenderOptions>();
  add_render_options(command, *options);
  return [options, &command](const CommonOptions& common) {
    for (const CLI::Option* option : command.get_options()) {
      if (option->count() > 0 && option->nonpositional()) options->given.push_back(option->get_name());
    }
    const RenderView view = parse_view(*options);
    return is_experiment(view) ? render_experiment(*options, common, view)
                               : render_launch(*options, common, view);
  };
}

}  // namespace warpglass
