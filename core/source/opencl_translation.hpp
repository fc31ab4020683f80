#pragma once

#include "core/source/source_edits.hpp"

namespace warpglass {

/// The type of a `__local` pointer parameter once translated: an offset into dynamic shared memory.
inline constexpr std::string_view kLocalPointerType = "cl::Local";

/// Rewrites OpenCL C's qualifiers, vector types and literals, so that NVRTC takes it after `opencl_prelude`.
/// Without `bodies`, functions are left empty: enough to learn the kernels' signatures.
void translate_opencl(const ScannedSource& scanned, SourceEdits& edits, bool bodies);

/// OpenCL C's built-in functions in CUDA.
std::string_view opencl_prelude();

}  // namespace warpglass
