#define DOCTEST_CONFIG_IMPLEMENT
#include <doctest/doctest.h>

#include <cstdio>

#include "core/worker/discovery.hpp"

int main(int argc, char** argv) {
  constexpr int kSkipped = 77;
  try {
    if (warpglass::find_device(warpglass::discover_devices(warpglass::local_worker()), "cuda:0") == nullptr) {
      std::puts("Skipped: these tests need an NVIDIA GPU.");
      return kSkipped;
    }
    return doctest::Context(argc, argv).run();
  } catch (const std::exception& problem) {
    std::puts(problem.what());
    return 1;
  }
}
