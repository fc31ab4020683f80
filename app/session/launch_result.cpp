#include "app/session/launch_result.hpp"

namespace warpglass {

LaunchResult analyse(const Example& example, Trace trace) {
  LaunchResult result{.trace = std::move(trace)};
  if (result.trace.thread_log) result.timeline = build_timeline(*result.trace.thread_log);
  result.verification = verify_example(example, result.trace);
  return result;
}

}  // namespace warpglass
