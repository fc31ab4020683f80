#include "app/views/gemm/figures/figures.hpp"

namespace warpglass {

Explanation draw_stopwatch(Ui& ui, Rect box, const StopwatchReport& trap) {
  const Theme& theme = ui.theme();
  struct Clock {
    std::string_view title;
    const Timing& time;
    Colour colour;
  };
  const std::array<Clock, 3> clocks{
      {{"Wrong: start, launch, stop", trap.unsynchronised, theme.bad.text},
       {"Right: start, launch, wait, stop", trap.synchronised, theme.accent.text},
       {"Right: the device's own events", trap.events, theme.accent.text}}};
  const double longest =
      std::max({trap.unsynchronised.median_ms, trap.synchronised.median_ms, trap.events.median_ms});
  const float pitch = std::min(ui.em(4.2F), box.height() / clocks.size());
  for (const Clock& clock : clocks) {
    Rect part = box.cut_top(pitch - ui.em(0.5F), ui.em(0.5F));
    ui.text(part.cut_top(ui.em(1.2F)), clock.title, {.face = Face::Bold, .colour = clock.colour});
    ui.text(part.cut_bottom(ui.em(1.2F)), fmt::format("{}, which means {}", time_and_spread(clock.time),
                                                      speed_text(gflops(trap.shape, clock.time.median_ms))));
    ui.fill(part, theme.well);
    ui.fill(part.cut_left(std::max(2.0F, part.width() * static_cast<float>(clock.time.median_ms / longest))),
            clock.colour);
  }
  const double ratio = trap.events.median_ms / trap.unsynchronised.median_ms;
  return {
      ratio > 2 ? "A launch returns at once, so a clock that does not wait times only the launch."
                : "Here the launch takes about as long as the kernel. Try a larger size.",
      {fmt::format("true time / time with no wait = {} / {} = {}", milliseconds_text(trap.events.median_ms),
                   milliseconds_text(trap.unsynchronised.median_ms), three_digits(ratio)),
       fmt::format("{}, medians of {} launches each", trap.kernel, trap.events.samples)}};
}

void draw_printed_example(Ui& ui, Rect& area) {
  const double claimed = gflops(kPrintedShape, kPrintedMs);
  callout(ui, "gemm.printed", area,
          {.tone = ui.theme().advice,
           .title = fmt::format("A printed example claims {} ms for {} on a GTX 1060", kPrintedMs,
                                shape_text(kPrintedShape)),
           .body = fmt::format(
               "2 × {} / {} ms = {}.\n"
               "That card's rated peak is 1280 cores × 2 × 1.708 GHz = {}, so the claim is {:.0f} times "
               "the peak. No FP32 kernel there can take under {}.",
               shape_text(kPrintedShape), kPrintedMs, speed_text(claimed), speed_text(kGtx1060Gflops),
               claimed / kGtx1060Gflops, milliseconds_text(kPrintedMs * claimed / kGtx1060Gflops))});
}

}  // namespace warpglass
