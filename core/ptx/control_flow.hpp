#pragma once

#include "core/ptx/module.hpp"

namespace warpglass::ptx {

/// A function's basic blocks, in the order of its text.
class ControlFlow {
 public:
  struct Block {
    std::size_t begin = 0;
    std::size_t end = 0;
    std::vector<std::size_t> successors;
  };

  explicit ControlFlow(const Function& function);

  const std::vector<Block>& blocks() const { return blocks_; }
  /// Every cycle has such a block.
  bool jumps_back(std::size_t block) const;

 private:
  std::vector<Block> blocks_;
};

}  // namespace warpglass::ptx
