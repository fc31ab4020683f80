#include "app/cli/commands.hpp"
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
  ThreadStyle style;
};

View parse_view(const RenderOptions& options) {
  std::vector<Option> views = picture_options();
  const std::size_t pictures = views.size();
  views.insert(views.end(), {{"editor"}, {"ptx"}, {"occupancy"}, {"devices"}});
  const std::size_t first_tab = views.size();
  std::ranges::copy(access_tab_options(), std::back_inserter(views));
  const std::size_t position = position_of(options.view, views, "--view");
  View view;
  if (position < pictures) {
    view.picture = static_cast<PictureKind>(position);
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

}  // namespace

ExitStatus render_command(const RenderOptions& options, bool json) {
  const View view = parse_view(options);
  const PixelSize size = parse_pixel_size(options.size);
  const LaunchForm form = form_from(options.launch);
  if (view.lab == Lab::Editor && !form.file)
    throw Error("The {} view is of a file, not of an example.", options.view);
  Session session(local_worker(), form, options.launch.device, [] {});
  const Offscreen canvas(size);
  const GuiContext gui;
  // A picture must not offer, or take, a window's unsaved text.
  const TemporaryFolder no_state;
  Workbench workbench(session, no_state.path());
  session.wait_until_idle();
  if (!options.launch.device.empty()) choose_device(session.catalog(), options.launch.device);
  if (options.against) {
    session.pinned() = session.shown();
    session.edit(form_from({.source = *options.against}));
    session.wait_until_idle();
    std::swap(session.pinned(), session.shown());
  }
  if (options.gpu) choose_device_or_profile(session.catalog(), *options.gpu);

  const std::optional<ShownLaunch>& shown = session.shown();
  Json report = json_report();
  if (const Notice* notice = session.notice();
      (view.lab == Lab::Threads || view.lab == Lab::Editor) && !shown && notice != nullptr) {
    if (!notice->finding) throw Error("{}", notice->body);
    report["findings"] = {*notice->finding};
    if (json) print_json(report);
    fmt::print(stderr, "warpglass: {}\n", notice->finding->message);
    return ExitStatus::Failed;
  }

  if (shown && view.picture != PictureKind::Grid && !has_picture(shown->result->trace, view.picture)) {
    throw Error("{} has no {} view on {}.", options.launch.source, options.view,
                shown->result->trace.device.id);
  }
  if (options.view == "ptx") workbench.editor().show(EditorLab::Side::Ptx);
  workbench.open(view.lab);
  workbench.accesses().show(view.tab);
  workbench.threads().show(view.picture);
  workbench.threads().style() = view.style;
  workbench.threads().live_pane().step = HostStep::Check;
  workbench.devices().compare_with(options.gpu.value_or(""));
  workbench.occupancy().ask(occupancy_question(options, shown ? &shown->result->trace : nullptr),
                            shown && form.file ? shown->result : nullptr);
  for (int frame = 0; frame < kFramesToSettle; ++frame) {
    canvas.prepare_frame();
    workbench.build_frame();
    GuiContext::paint();
  }
  canvas.save_png(options.output);

  report["output"] = options.output;
  report["view"] = options.view;
  report["size"] = {size.width, size.height};
  report["texts"] = workbench.ui().transcript().texts;
  if (json) print_json(report);
  const bool wrong = view.lab == Lab::Threads && shown && shown->result->verification &&
                     shown->result->verification->wrong > 0;
  return wrong ? ExitStatus::Failed : ExitStatus::Fine;
}

}  // namespace warpglass
