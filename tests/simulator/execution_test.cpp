#include <numeric>

#include "tests/simulator/simulation.hpp"

namespace warpglass::test {
namespace {

constexpr const char* kSoundSource = R"(
struct Pair { char tag; double values[2]; };
__constant__ int scale[2] = {1, 1};
__device__ int counter = 5;
extern "C" {
__global__ void indices(int* out) {
  const int block = blockIdx.x + gridDim.x * (blockIdx.y + gridDim.y * blockIdx.z);
  const int thread = threadIdx.x + blockDim.x * (threadIdx.y + blockDim.y * threadIdx.z);
  const int id = block * blockDim.x * blockDim.y * blockDim.z + thread;
  out[id] += id + 1;
}
__global__ void by_value(int* out, Pair pair, short index) { *out = pair.tag + pair.values[index]; }
__global__ void variables(int* out) { *out = counter; counter *= scale[1]; }
__global__ void prints(int* out) {
  *out = printf("%d|%5.2f|%-4s|%c|%llx|%*u|%hd|%%\n", -int(threadIdx.x), 1.5f, "ab", 'z', 1ull << 40, 3, blockIdx.x, 65535);
}
__global__ void floods(int* out) { printf("%100000d", 1); out[threadIdx.x] = 1; }
__global__ void relay(volatile int* out) {
  while (out[0] != blockDim.x - 1 - threadIdx.x) {}
  out[1 + threadIdx.x] = out[0];
  out[0] = out[0] + 1;
}
__global__ void early_exit(int* out) {
  if (threadIdx.x >= 20) return;
  out[threadIdx.x] = __syncthreads_count(1) + __popc(__ballot_sync(~0u, 1));
}
__global__ void long_loop(int* out) {
  for (int i = 0; i < 100 * (threadIdx.x % 3); ++i) atomicAdd(out + 32, 1);
  out[threadIdx.x] = __activemask();
}
__global__ void clocks(int* out) {
  const long long start = clock64();
  while (clock64() - start < 500) {}
  asm("mov.u32 %0, %%smid;" : "=r"(out[2 * blockIdx.x]));
  out[2 * blockIdx.x + 1] = clock();
}
__global__ void busy(float* out, int sharing) {
  float x = blockIdx.x + 0.1f;
#pragma unroll 1
  for (int i = 0; i < 400; ++i) x = x * 0.99f + out[blockIdx.x];
  if (sharing == 0) out[blockIdx.x] = x;
  if (sharing == 1) out[blockIdx.x + 1] = x * 0.001f;
  if (sharing == 2) atomicAdd(out + 32, x);
  if (sharing == 3) out[blockIdx.x == 20 ? 99 : blockIdx.x] = x;
}
})";

SimulatedProgram sound_program() {
  static const std::string ptx = ptx_of(kSoundSource);
  return SimulatedProgram(ptx);
}

std::vector<int> output_of(const std::string& kernel, const LaunchConfig& launch, std::size_t size) {
  std::vector<int> out(size);
  CHECK(sound_program()
            .run({.symbol = kernel,
                  .launch = launch,
                  .arguments = {buffer("out", out)},
                  .timeout_seconds = 60,
                  .sm_count = 2})
            .findings.empty());
  return out;
}

}  // namespace

TEST_CASE("every thread of a three-dimensional launch runs once") {
  std::vector<int> expected(std::size_t{12} * 105);
  std::iota(expected.begin(), expected.end(), 1);
  CHECK(output_of("indices", {{2, 3, 2}, {7, 5, 3}}, expected.size()) == expected);
}

TEST_CASE("a block stride runs only the chosen blocks") {
  std::vector<int> out(7);
  sound_program().run(
      {.symbol = "indices", .launch = {{7}, {1}}, .arguments = {buffer("out", out)}, .block_stride = 3});
  CHECK(out == std::vector{1, 0, 0, 4, 0, 0, 7});
}

TEST_CASE("a struct is passed by value and can be indexed") {
  struct {
    char tag = 2;
    std::array<double, 2> values{10, 40};
  } const pair;
  const std::int16_t index = 1;
  std::vector<int> out(1);
  sound_program().run({"by_value", {}, {buffer("out", out), scalar(pair), scalar(index)}});
  CHECK(out[0] == 42);
}

TEST_CASE("variables are copied in and out, and start afresh at each launch") {
  SimulatedProgram program = sound_program();
  std::vector<int> out(1);
  std::vector<int> scale{0, 3};
  std::vector<int> counter{7};
  program.run({"variables", {}, {buffer("out", out)}, {buffer("scale", scale), buffer("counter", counter)}});
  CHECK(counter[0] == 21);
  program.run({"variables", {}, {buffer("out", out)}});
  CHECK(out[0] == 5);
  CHECK_HAS(
      error_of([&] { program.run({"variables", {}, {buffer("out", out)}, {buffer("counter", scale)}}); }),
      "holds 4 bytes");
}

TEST_CASE("each printf comes with its block and thread, up to a limit") {
  std::vector<int> out(32);
  const SimulationOutcome outcome = sound_program().run({"prints", {{2}, {3}}, {buffer("out", out)}});
  REQUIRE(outcome.printed.size() == 6);
  CHECK(outcome.printed[5] == PrintedText{Index3{1}, Index3{2}, "-2| 1.50|ab  |z|10000000000|  1|-1|%\n"});

  const SimulationOutcome flood = sound_program().run({"floods", {{1}, {32}}, {buffer("out", out)}});
  CHECK(flood.printed.size() == kMaxPrintedBytes / 100000);
  CHECK(only_finding(flood).kind == FindingKind::OutputTruncated);
  CHECK(only_finding(flood).severity == Severity::Warning);
  CHECK(out == std::vector(32, 1));
}

TEST_CASE("lanes and warps that spin let the one that they wait for run") {
  const std::vector<int> out = output_of("relay", {{1}, {70}}, 71);
  CHECK(out[0] == 70);
  for (int thread = 0; thread < 70; ++thread) CHECK(out[1 + thread] == 69 - thread);
}

TEST_CASE("barriers and votes do not wait for threads that have ended") {
  CHECK(output_of("early_exit", {{1}, {64}}, 20) == std::vector(20, 40));
}

TEST_CASE("lanes reconverge after a long loop of atomics") {
  std::vector<int> expected(32, -1);
  expected.push_back(3100);
  CHECK(output_of("long_loop", {{1}, {32}}, 33) == expected);
}

TEST_CASE("lanes reconverge wherever the join lies, and in a loop with two entries") {
  std::vector<std::uint32_t> out(1);
  SimulatedProgram(module_around(R"(
    mov.u32 %r0, %tid.x; setp.lt.u32 %p0, %r0, 5; bra start;
    join: activemask.b32 %r1; red.and.b32 [%rd0], %r1; ret;
    start: st.u32 [%rd0], -1; @%p0 bra second;
    first: add.u32 %r0, %r0, 1;
    second: add.u32 %r0, %r0, 2; setp.lt.u32 %p1, %r0, 20; @%p1 bra first;
    bra join;)"))
      .run({"k", {{1}, {32}}, {buffer("out", out)}});
  CHECK(out[0] == UINT32_MAX);
}

TEST_CASE("lanes that wait at a vote keep their operands while the others run") {
  std::vector<std::uint32_t> out(1);
  SimulatedProgram(module_around(R"(
    mov.u32 %r0, %tid.x; setp.ge.u32 %p0, %r0, 5; @%p0 bra others;
    vote.sync.ballot.b32 %r1, !%p0, -1; st.u32 [%rd0], %r1; ret;
    others: mov.u32 %r0, %ctaid.x; vote.sync.ballot.b32 %r1, !%p0, -1;)"))
      .run({"k", {{1}, {32}}, {buffer("out", out)}});
  CHECK(out[0] == 0b11111);
}

TEST_CASE("the clock advances, and it and the SM number repeat") {
  const std::vector<int> out = output_of("clocks", {{3}, {1}}, 6);
  CHECK(out[1] >= 500);
  CHECK(out == std::vector{0, out[1], 1, out[1], 0, out[1]});
}

TEST_CASE("several cores give the result of one, also with races, float atomics and faults") {
  SimulatedProgram program = sound_program();
  for (int sharing = 0; sharing < 4; ++sharing) {
    CAPTURE(sharing);
    const auto result_on = [&](std::uint32_t cores) {
      std::vector<float> out(33, 0.5F);
      const auto outcome = program.run({.symbol = "busy",
                                        .launch = {{32}, {1}},
                                        .arguments = {buffer("out", out), scalar(sharing)},
                                        .timeout_seconds = 60,
                                        .cores = cores});
      return std::pair(out, outcome.findings);
    };
    const auto alone = result_on(1);
    CHECK(alone.first != std::vector(33, 0.5F));
    CHECK(alone.second.size() == (sharing == 3 ? 1U : 0U));
    CHECK(result_on(4) == alone);
  }
}

TEST_CASE("PTX for the oldest and newest GPUs runs") {
  // Only NVRTC 12 reaches back to Pascal.
  const bool has_pascal = error_of([] { ptx_of("", {6, 1}); }).empty();
  for (const ComputeCapability target :
       {has_pascal ? ComputeCapability{6, 1} : ComputeCapability{7, 5}, ComputeCapability{12, 0}}) {
    std::vector<int> out(20);
    SimulatedProgram(ptx_of(kSoundSource, target)).run({"early_exit", {{1}, {64}}, {buffer("out", out)}});
    CHECK(out == std::vector(20, 40));
  }
}

}  // namespace warpglass::test
