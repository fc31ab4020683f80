#include "app/views/threads/launch_panel.hpp"

#include "app/views/device_menu.hpp"
#include "app/views/threads/launch_advice.hpp"
#include "app/widgets/code_view.hpp"
#include "app/widgets/controls.hpp"
#include "app/widgets/number_field.hpp"
#include "core/analysis/coverage.hpp"
#include "core/analysis/launch_code.hpp"
#include "core/model/text.hpp"

namespace warpglass {
namespace {

constexpr float kRowGap = 0.2F;
constexpr float kNameWidth = 3.4F;

bool extent_fields(Ui& ui, std::string_view title, Rect row, Dim3& extent, std::size_t axes,
                   std::string& error) {
  bool changed = false;
  for (std::size_t i = 0; i < axes; ++i) {
    const std::string axis(1, axis_name(kAxes.at(i)));
    changed |= number_field(
        ui,
        {.name = lowercase(title) + "." + axis, .title = fmt::format("{} {}", title, axis), .prefix = axis},
        row.column(i, kAxes.size(), ui.em(0.25F)), extent[kAxes.at(i)], error);
  }
  return changed;
}

void draw_counts(Ui& ui, const ShownLaunch& shown, Rect row) {
  const LaunchConfig& launch = shown.result->trace.request.launch;
  std::vector<Statistic> figures{{grouped(volume(launch.grid)), "blocks"},
                                 {grouped(thread_count(launch)), "threads"}};
  if (shown.data)
    figures.push_back({grouped(compute_coverage(launch, *shown.data).surplus_threads), "outside the data"});
  statistics(ui, row, figures);
}

std::vector<Option> example_options() {
  std::vector<Option> options;
  for (const Example& example : examples())
    options.push_back({std::string(example.name), std::string(example.name)});
  return options;
}

/// True if the user asks to run the launch again.
bool draw_notice(Ui& ui, Session& session, const Notice& notice, LaunchForm& form, Rect& box) {
  const bool news = notice.kind == Notice::Kind::News;
  Callout content{.tone = news ? ui.theme().advice : ui.theme().bad,
                  .title = notice.title,
                  .body = notice.body,
                  .action = notice.fix_label};
  if (notice.kind == Notice::Kind::RunFailed) content.action = "Run again in a new worker";
  if (news) content.action = "Dismiss";
  if (!callout(ui, "notice.action", box, content)) return false;
  if (notice.fix) {
    // A grid that follows the data would undo a fix to the grid itself.
    form.grid_follows_data = form.grid_follows_data && notice.fix->grid == effective_launch(form).grid;
    form.launch = *notice.fix;
  }
  if (news) session.dismiss_news();
  return !news && form == session.form();
}

}  // namespace

void LaunchPanel::draw_fields(Ui& ui, LaunchForm& form, Rect box) {
  const TextStyle name_style{.colour = ui.theme().muted_text};
  const bool kernel_needs_data = !form.example->length_argument.empty();
  const std::size_t axes = kernel_needs_data ? 1 : kAxes.size();
  const auto next_row = [&] { return box.cut_top(ui.em(kControlHeight), ui.em(kRowGap)); };
  Rect heading = next_row();
  ui.text(heading.cut_left(ui.em(kNameWidth)), "Launch", {.face = Face::Bold, .size = 1.05F});
  // The fields show the grid that runs, and keep it when it stops following the data.
  Dim3 grid = effective_launch(form).grid;
  if (form.data && checkbox(ui, "fit-grid", heading, "Fit the grid to the data", form.grid_follows_data))
    form.launch.grid = grid;

  Rect row = next_row();
  ui.text(row.cut_left(ui.em(kNameWidth)), "Grid", name_style);
  if (extent_fields(ui, "Grid", row, grid, axes, typing_error_)) {
    form.launch.grid = grid;
    form.grid_follows_data = false;
  }
  row = next_row();
  ui.text(row.cut_left(ui.em(kNameWidth)), "Block", name_style);
  extent_fields(ui, "Block", row, form.launch.block, axes, typing_error_);

  row = next_row();
  Rect name = row.cut_left(ui.em(kNameWidth));

  bool has_data = form.data.has_value();
  if (kernel_needs_data) {
    ui.text(name, "Data", name_style);
  } else if (checkbox(ui, "has-data", name, "Data", has_data)) {
    form.launch.grid = grid;
    remembered_data_ = form.data.value_or(remembered_data_);
    form.data = has_data ? std::optional(remembered_data_) : std::nullopt;
  }
  if (form.data) extent_fields(ui, "Data", row, *form.data, axes, typing_error_);
}

void LaunchPanel::draw_copy_row(Ui& ui, const LaunchForm& form, const LaunchRequest& request, Rect row) {
  ui.fill(row, ui.theme().well, kRounding);
  row = row.inset(ui.em(0.4F), 0);
  const std::vector<Option> languages{{"cuda", "Copy as CUDA"}, {"opencl", "Copy as OpenCL"}};
  const std::string head = cuda_launch_head(form.example->kernel, effective_launch(form));
  const Rect menu_box = row.cut_right(ui.em(3.7F), ui.em(0.2F)).inset(0, ui.em(0.12F));
  if (const auto picked = menu(ui, "copy", menu_box, copied_ == head ? "Copied" : "Copy", languages, "")) {
    LaunchRequest stated = request;
    stated.launch = effective_launch(form);
    ImGui::SetClipboardText((*picked == 0 ? cuda_launch_code(stated) : opencl_launch_code(stated)).c_str());
    copied_ = head;
  }
  ui.text(row, std::string_view(head).substr(form.example->kernel.size()),
          {.face = Face::Mono, .size = 0.9F, .colour = ui.theme().accent.text});
}

void LaunchPanel::draw_code(Ui& ui, LaunchForm& form, const ProgramSource& source, Rect box) {
  Rect heading = box.cut_top(ui.em(kControlHeight), ui.em(kRowGap));
  if (const auto picked = menu(ui, "example", heading.cut_left(ui.em(6.6F)), form.example->name,
                               example_options(), form.example->name)) {
    form = default_form(examples()[*picked]);
    typing_error_.clear();
  }
  const bool header_shown = shows_header_ && !source.headers.empty();
  const auto look = [](bool chosen) { return chosen ? ButtonLook::Chosen : ButtonLook::Plain; };
  if (!source.headers.empty() &&
      button_at_right(ui, "file.header", heading, source.headers.front().name, look(header_shown))) {
    shows_header_ = true;
  }
  if (button_at_right(ui, "file.main", heading, source.main.name, look(!header_shown))) shows_header_ = false;
  const SourceFile& file = header_shown ? source.headers.front() : source.main;
  code_view(ui, file.name.c_str(), box, file.text);
}

void LaunchPanel::draw(Ui& ui, Session& session, Rect box) {
  LaunchForm form = session.form();
  const std::optional<ShownLaunch>& shown = session.shown();
  // A fixed height, so that the fields do not move under the pointer as the messages change.
  Rect foot = box.cut_bottom(ui.em(kStatisticsHeight + 4.3F), ui.em(0.4F));
  const Rect copy_row = box.cut_bottom(ui.em(kControlHeight + 0.1F));
  const Rect fields = box.cut_bottom(ui.em(4 * (kControlHeight + kRowGap) + 0.15F), ui.em(0.1F));
  const DeviceSpec* device = session.device();
  const LaunchRequest request =
      example_request(*form.example, device != nullptr ? device->api : Api::Cuda, form.launch);
  draw_code(ui, form, request.source, box);
  draw_fields(ui, form, fields);
  draw_copy_row(ui, form, request, copy_row);

  bool wants_rerun = false;
  if (!typing_error_.empty()) {
    const Callout content{
        .tone = ui.theme().bad, .title = "That is not a size", .body = typing_error_, .action = "Dismiss"};
    if (callout(ui, "notice.action", foot, content)) typing_error_.clear();
  } else if (const Notice* notice = session.notice()) {
    wants_rerun = draw_notice(ui, session, *notice, form, foot);
  } else if (shown) {
    draw_counts(ui, *shown, foot.cut_top(ui.em(kStatisticsHeight)));
    LaunchForm as_shown = form;
    as_shown.data = shown->data;
    const LaunchAdvice advice = advise(as_shown, *shown->result, default_profile(session.catalog()));
    const Callout content{.tone = advice.is_warning ? ui.theme().advice : ui.theme().good,
                          .title = advice.title,
                          .body = advice.body,
                          .action = advice.action};
    if (callout(ui, "advice.action", foot, content) && !session.busy()) form = advice.after_action;
  }
  session.edit(std::move(form));
  if (wants_rerun) session.run_again();
}

}  // namespace warpglass
