#include "app/cli/commands.hpp"
#include "app/cli/render_position.hpp"
#include "app/shell/gui_context.hpp"
#include "app/shell/offscreen.hpp"
#include "app/shell/workbench.hpp"
#include "core/model/text.hpp"
#include "core/system/temporary_folder.hpp"

namespace warpglass {
namespace {

std::size_t position_of(std::string_view key, const std::vector<Option>& options, std::string_view flag) {
  std::string keys;
  for (std::size_t i = 0; i < options.size(); ++i) {
    if (options[i].key == key) return i;
    keys += (i == 0 ? "" : ", ") + options[i].key;
  }
  throw Error("{} must be one of {}, not \"{}\".", flag, keys, key);
}

struct View {
  Lab lab = Lab::Threads;
  PictureKind picture = PictureKind::Grid;
  AccessTab tab = AccessTab::Elements;
  TreeTab tree_tab = TreeTab::Tree;
  ThreadStyle style;
};

View parse_view(const RenderOptions& options) {
  std::vector<Option> views = picture_options();
  const std::size_t pictures = views.size();
  views.insert(views.end(), {{"editor"}, {"ptx"}, {"occupancy"}, {"devices"}});
  const std::size_t first_tab = views.size();
  std::ranges::copy(access_tab_options(), std::back_inserter(views));
  const std::size_t first_tree_tab = views.size();
  std::ranges::copy(tree_tab_options(), std::back_inserter(views));
  const std::size_t position = position_of(options.view, views, "--view");
  View view;
  if (position < pictures) {
    view.picture = static_cast<PictureKind>(position);
  } else if (position >= first_tree_tab) {
    view.lab = Lab::Tree;
    view.tree_tab = static_cast<TreeTab>(position - first_tree_tab);
  } else if (position >= first_tab) {
    view.lab = Lab::Accesses;
    view.tab = static_cast<AccessTab>(position - first_tab);
  } else {
    view.lab = std::array{Lab::Editor, Lab::Editor, Lab::Occupancy, Lab::Devices}.at(position - pictures);
  }
  const auto quantity = [](const std::string& key, std::string_view flag) {
    return static_cast<ThreadQuantity>(position_of(key, thread_quantity_options(), flag));
  };
  if (options.colour) view.style.colour = quantity(*options.colour, "--colour");
  if (options.label) view.style.label = quantity(*options.label, "--label");
  return view;
}

OccupancyQuestion occupancy_question(const RenderOptions& options, const Trace* trace) {
  OccupancyQuestion question;
  const LaunchOptions& launch = options.launch;
  if (trace != nullptr && options.source_given) adopt_launch(question, *trace);
  const auto count_of = [](const std::string& text, std::string_view flag) {
    return static_cast<std::uint32_t>(std::min<std::uint64_t>(volume(parse_extent(text, flag)), UINT32_MAX));
  };
  if (launch.block) question.needs.threads = count_of(*launch.block, "--block");
  if (launch.grid) question.grid_blocks = count_of(*launch.grid, "--grid");
  if (launch.shared_bytes) question.needs.shared_bytes = parse_count(*launch.shared_bytes, "--shared-bytes");
  if (options.registers) question.needs.registers_per_thread = parse_count(*options.registers, "--registers");
  question.gpu = options.gpu.value_or("");
  return question;
}

void check_view_options(const RenderOptions& options, const View& view) {
  if (view.lab != Lab::Accesses && (options.step || options.finding))
    throw Error("--step and --finding are for the views of accesses, not for {}.", options.view);
  if (options.select_launch && view.lab != Lab::Tree && view.lab != Lab::Threads && view.lab != Lab::Accesses)
    throw Error("--select-launch is for the views of launches, threads and accesses, not for {}.",
                options.view);
  if (options.against && options.view != "compare") throw Error("--against is for the compare view.");
  if (options.finding && (options.step || options.select_block || options.select_thread))
    throw Error("--finding chooses the block, thread and step itself.");
}

LaunchForm form_to_render(const RenderOptions& options, const View& view) {
  LaunchOptions launch = options.launch;
  if (view.lab == Lab::Accesses && !options.source_given) launch.source = gallery().front().name;
  if (view.lab == Lab::Tree && !options.source_given) launch.source = tree_examples().front().gallery.name;
  LaunchForm form = form_from(launch);
  if (view.lab == Lab::Editor && form.example != nullptr)
    throw Error("The {} view is of a file, not of an example.", options.view);
  return form;
}

void require_picture(const RenderOptions& options, const View& view, const Trace& trace) {
  if (view.lab == Lab::Tree && view.tree_tab == TreeTab::Tree && !trace.tree &&
      tree_example_of(trace) == nullptr)
    throw Error("{} has no {} view: it left no tree of launches on {}.", options.launch.source, options.view,
                trace.device.id);
  const bool has_it = view.lab == Lab::Accesses
                          ? trace.accesses.has_value()
                          : view.picture == PictureKind::Grid || has_picture(trace, view.picture);
  if (!has_it) throw Error("{} has no {} view on {}.", options.launch.source, options.view, trace.device.id);
}

void draw_until_settled(const Offscreen& canvas, Workbench& workbench) {
  for (int frames_owed = kFramesToSettle; frames_owed > 0; --frames_owed) {
    canvas.prepare_frame();
    workbench.build_frame();
    GuiContext::paint();
    // Some pictures are worked out on another thread.
    if (workbench.ui().animating()) frames_owed = kFramesToSettle;
  }
}

bool is_meant_not_to_compile(const LaunchForm& form) {
  return form.gallery != nullptr && form.gallery->role == ExampleRole::Faulty && !form.gallery->finding;
}

bool has_failed(const LaunchResult& result) {
  return (result.verification && result.verification->wrong > 0) ||
         std::ranges::count(result.findings, Severity::Error, &Finding::severity) > 0;
}

std::string failure_text(const LaunchResult& result) {
  const auto error = std::ranges::find(result.findings, Severity::Error, &Finding::severity);
  return error != result.findings.end() ? error->message : "The output differs from the CPU's.";
}

void add_render_options(CLI::App& command, RenderOptions& options) {
  add_launch_options(command, options.launch)->each([&](const std::string&) { options.source_given = true; });
  command
      .add_option("--view", options.view,
                  "threads, warps, volume, data, timeline, records, buffers, output, editor, ptx, occupancy, "
                  "devices, accesses, coalescing, banks, divergence, compare, findings, launch-tree, "
                  "three-ways, gemm, memory or multi-gpu")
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
  command.add_option("--set", options.settings, "A setting of the gemm, memory or multi-gpu view")
      ->type_name("KEY=VALUE")
      ->allow_extra_args(false);
}

ViewState view_settings(const RenderOptions& options) {
  ViewState state;
  for (const std::string& setting : options.settings) {
    const std::size_t equals = setting.find('=');
    if (equals == std::string::npos) throw Error("--set takes KEY=VALUE, not \"{}\".", setting);
    state[setting.substr(0, equals)] = setting.substr(equals + 1);
  }
  return state;
}

ExitStatus render_experiment(const RenderOptions& options, const CommonOptions& common, Lab lab) {
  constexpr std::chrono::milliseconds kPause{50};
  const PixelSize size = parse_pixel_size(options.size);
  Session session(common.workers, form_from({}), options.launch.device, [] {});
  const Offscreen canvas(size);
  const GuiContext gui;
  const TemporaryFolder no_state;
  Workbench workbench(session, no_state.path());
  session.wait_until_idle();
  if (!options.launch.device.empty()) choose_device(session.catalog(), options.launch.device);
  workbench.labs().open(lab);
  ExperimentLab& shown = *workbench.labs().experiment_lab();
  shown.restore(view_settings(options));
  if (options.source_given && !shown.open_recording(options.launch.source))
    throw Error("{} is not a recording of the {} view.", options.launch.source, options.view);
  for (int frames_owed = kFramesToSettle; frames_owed > 0; --frames_owed) {
    canvas.prepare_frame();
    workbench.build_frame();
    if (workbench.busy()) {
      frames_owed = kFramesToSettle + 1;
      std::this_thread::sleep_for(kPause);
    } else {
      GuiContext::paint();
    }
  }
  canvas.save_png(options.output);
  Json report = json_report();
  report["output"] = options.output;
  report["view"] = options.view;
  report["size"] = {size.width, size.height};
  report["texts"] = workbench.ui().transcript().texts;
  report["facts"] = shown.facts();
  if (common.json) print_json(report);
  const auto failure = shown.failure();
  if (failure) fmt::print(stderr, "warpglass: {}\n", *failure);
  return failure ? ExitStatus::Failed : ExitStatus::Fine;
}

ExitStatus render_command(const RenderOptions& options, const CommonOptions& common) {
  if (options.view == "gemm") return render_experiment(options, common, Lab::Gemm);
  if (options.view == "memory") return render_experiment(options, common, Lab::Memory);
  if (options.view == "multi-gpu") return render_experiment(options, common, Lab::MultiGpu);
  const View view = parse_view(options);
  const PixelSize size = parse_pixel_size(options.size);
  check_view_options(options, view);
  const LaunchForm form = form_to_render(options, view);
  Session session(common.workers, form, options.launch.device, [] {});
  const Offscreen canvas(size);
  const GuiContext gui;
  // A picture must not offer, or take, a window's unsaved text.
  const TemporaryFolder no_state;
  Workbench workbench(session, no_state.path());
  session.wait_until_idle();
  if (!options.launch.device.empty()) choose_device(session.catalog(), options.launch.device);
  if (options.gpu) choose_device_or_profile(session.catalog(), *options.gpu);

  if (view.lab == Lab::Accesses && options.launch.device.empty()) session.use_tracing_device();
  session.wait_until_idle();
  if (options.select_launch) select_launch_for_render(session, workbench, view.lab, *options.select_launch);
  select_for_render(session, options);

  std::optional<ShownLaunch>& shown = session.shown();
  const bool is_of_launch = view.lab != Lab::Occupancy && view.lab != Lab::Devices;
  Json report = json_report();
  const Notice* notice = session.notice();
  const bool left_nothing = is_of_launch && (!shown || session.shows_earlier_launch()) && notice != nullptr;
  // The lesson of one example is its compile error, which the lab explains.
  const bool shows_error = left_nothing && view.lab == Lab::Tree && is_meant_not_to_compile(form);
  if (left_nothing && !shows_error) {
    if (!notice->finding) throw Error("{}", notice->body);
    report["findings"] = {*notice->finding};
    if (common.json) print_json(report);
    fmt::print(stderr, "warpglass: {}\n", notice->finding->message);
    return ExitStatus::Failed;
  }

  if (shown) require_picture(options, view, shown->result->trace);
  if (options.view == "compare") pin_for_render(session, options);
  if (options.view == "ptx") workbench.labs().editor().show(EditorLab::Side::Ptx);
  workbench.labs().open(view.lab);
  workbench.labs().accesses().show(view.tab);
  workbench.labs().tree().show(view.tree_tab);
  if (shown) step_for_render(workbench.labs().accesses(), *shown, options);
  workbench.labs().threads().show(view.picture);
  workbench.labs().threads().style() = view.style;
  workbench.labs().threads().live_pane().step = HostStep::Check;
  workbench.labs().devices().compare_with(options.gpu.value_or(""));
  workbench.labs().occupancy().ask(occupancy_question(options, shown ? &shown->result->trace : nullptr),
                                   shown && form.example == nullptr ? shown->result : nullptr);
  draw_until_settled(canvas, workbench);
  if (session.busy()) {
    // The picture has asked for a trace of its block, as for a finding outside the sample.
    session.wait_until_idle();
    draw_until_settled(canvas, workbench);
  }
  canvas.save_png(options.output);

  report["output"] = options.output;
  report["view"] = options.view;
  report["size"] = {size.width, size.height};
  report["texts"] = workbench.ui().transcript().texts;
  const bool failed = is_of_launch && shown && has_failed(*whole_result(*shown));
  if (is_of_launch && shown) report["findings"] = whole_result(*shown)->findings;
  if (common.json) print_json(report);
  if (failed) fmt::print(stderr, "warpglass: {}\n", failure_text(*whole_result(*shown)));
  return failed || shows_error ? ExitStatus::Failed : ExitStatus::Fine;
}

}  // namespace

Action define_render(CLI::App& command) {
  const auto options = std::make_shared<RenderOptions>();
  add_render_options(command, *options);
  return [options](const CommonOptions& common) { return render_command(*options, common); };
}

}  // namespace warpglass
