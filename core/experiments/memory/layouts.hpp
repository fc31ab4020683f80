#pragma once

#include "core/experiments/memory/workshop.hpp"

namespace warpglass::memory {

/// Larger arrays would have elements too small to draw.
inline constexpr Dim3 kLargestLayout{320, 96, 4};

/// With the depth of 1 that all but a 3D layout have.
LayoutShape shape_of(Layout layout, Dim3 extent);
/// Throws if a side is 0 or beyond `kLargestLayout`.
void check_extent(Dim3 extent);

/// Also the stem of its file.
std::string kernel_of(Layout layout);
LaunchConfig launch_of(Dim3 extent);

/// A house under a sun that moves from slice to slice.
Pixels test_picture(Dim3 extent);

/// Copies the picture into the layout, and has a kernel read it with the pitch and then with the width.
LayoutResult lay_out(Workshop& workshop, const LayoutShape& shape);

/// Allocates such rows and frees them. On a real device, more than the workshop's allowance throws.
PitchResult ask_pitch(Workshop& workshop, std::uint64_t width_bytes, std::uint64_t rows);

/// In bytes from the allocation's start.
std::uint64_t offset_of(const LayoutResult& result, Index3 element);
/// The 32-byte sectors that the warp which reads this element touches.
std::uint64_t sectors_around(const LayoutResult& result, Index3 element);
std::uint64_t wrong_pixels(const LayoutResult& result);

}  // namespace warpglass::memory
