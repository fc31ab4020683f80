#pragma once

#include "core/ptx/module.hpp"

namespace warpglass::ptx {

inline constexpr std::size_t kMaxPtxBytes = std::size_t{32} << 20U;

/// Reads the syntax only, so an unknown opcode passes. Throws, naming the line, at the first mistake.
/// `main_file` is the name under which the source was compiled. If no file has that name, the main file is
/// the one that holds the first kernel.
Module parse(std::string_view text, std::string_view main_file = {});

}  // namespace warpglass::ptx
