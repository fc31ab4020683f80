#pragma once

#include <string>

// What every allocator must do, for the simulator's, PoCL's and a GPU's tests to share.
namespace warpglass::test {

/// Replays tests/fixtures/memory/runtime_answers.json on a CUDA device, and compares codes and pitches.
/// `exactly` compares where each allocation lies in its page, and how far free memory falls, too.
void check_against_cuda_runtime(const std::string& device, bool exactly);

void check_life_and_layouts(const std::string& device);
void check_comparisons(const std::string& device);

}  // namespace warpglass::test
