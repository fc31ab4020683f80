#pragma once

#include <filesystem>

#include "core/experiments/gemm/studies/results.hpp"

namespace warpglass {

/// A row for each measurement of every study.
std::string results_csv(const GemmResults& results);
/// As `gemm --json` prints it.
Json results_json(const GemmResults& results);

std::string gemm_recording_text(const GemmResults& results);
/// Nothing if the text is no GEMM recording. One that is damaged or too new throws, calling it `name`.
std::optional<GemmResults> parse_gemm_recording(std::string_view text, std::string_view name);
/// Likewise for a file, however an editor has saved it.
std::optional<GemmResults> read_gemm_recording(const std::filesystem::path& path);

/// Every study, from a real GPU.
GemmResults shipped_gemm_recording();

/// A failure leaves any earlier file whole.
void write_results_file(const std::filesystem::path& path, std::string_view text);

}  // namespace warpglass
