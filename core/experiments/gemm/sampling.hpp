#pragma once

#include "core/experiments/timing.hpp"

namespace warpglass {

using SampleKeeper = std::function<void(std::size_t which, double ms)>;

/// `time_interleaved`, calling `update` about twenty times a second. That call blocks while the user pauses,
/// and the device cools meanwhile. So after any long one the next run is first repeated, uncounted, for as
/// long as the wait was or as the plan's warm-up is. Samples are whole nanoseconds, and at least one.
std::vector<Timing> sample_with_updates(std::span<const TimedRun> runs, const SamplingPlan& plan,
                                        const std::function<void()>& update, const SampleKeeper& keep = {});

double whole_nanoseconds(double ms);

}  // namespace warpglass
