#include <set>

#include "tests/simulator/simulation.hpp"

namespace warpglass::test {
namespace {

/// Each kernel is on the line that its tests expect. `out[0]` counts the marks that follow it.
constexpr const char* kFamilySource = R"(struct Pair { int n; int* p; }; extern "C" {
__global__ void mark(int* out, int value) { out[1 + atomicAdd(out, 1)] = value; }
__global__ void nest(int* out, int value) { mark<<<1, 1, 0, cudaStreamTailLaunch>>>(out, value + 1); mark<<<1, 1>>>(out, value); }
__global__ void tails(int* out) { mark<<<1, 1, 0, cudaStreamTailLaunch>>>(out, 4); nest<<<1, 1, 0, cudaStreamTailLaunch>>>(out, 5); nest<<<1, 1>>>(out, 1); mark<<<1, 1, 0, cudaStreamFireAndForget>>>(out, 3); }
__global__ void backwards(int* out, int kind) { cudaStream_t s = kind == 1 ? cudaStreamFireAndForget : cudaStreamPerThread; if (kind == 2) cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking);
  for (int t = 2; t >= 0; --t) { if (threadIdx.x == t) mark<<<1, 1, 0, s>>>(out, t); __syncthreads(); } }
__global__ void waits(int* out) { __shared__ cudaEvent_t e; cudaStream_t s; cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking); if (threadIdx.x == 1) { mark<<<1, 1, 0, s>>>(out, 1); cudaEventCreateWithFlags(&e, cudaEventDisableTiming); cudaEventRecord(e, s); }
  __syncthreads(); if (threadIdx.x == 0) { cudaStreamWaitEvent(s, e, 0); mark<<<1, 1, 0, s>>>(out, 2); } cudaStreamDestroy(s); }
__global__ void __launch_bounds__(64) bounded() {}
__global__ void shaped(int* out, int grid, int block, int shared) { if (threadIdx.x == 1) bounded<<<grid, block, shared>>>(); int* own = out + 3 * threadIdx.x; own[0] = cudaPeekAtLastError(); own[1] = cudaGetLastError(); own[2] = cudaGetLastError(); }
__global__ void flood(int* out, int count) { for (int i = 0; i < count; ++i) mark<<<1, 1>>>(out, i); if (auto e = cudaGetLastError()) printf("%s", cudaGetErrorName(e)); }
__global__ void take(char c, Pair pair, size_t n) { *pair.p = c; }
__global__ void passes(int* out, int kind) { __shared__ int tile[8]; int own[4] = {}; int* choices[] = {out, tile + 2, own}; take<<<1, 1>>>(7, {1, choices[kind]}, size_t{1} << 40); }
__global__ void chain(int* out) { ++*out; chain<<<1, 1>>>(out); }
__global__ void stray(int* out, int at) { printf("stray"); out[at + threadIdx.x] = 1; }
__global__ void strays(int* out, int at) { stray<<<1, 2, 0, cudaStreamFireAndForget>>>(out, threadIdx.x == 1 ? at : 0); }
__global__ void spin(volatile int* out) { while (*out == 0) {} }
__global__ void spins(int* out) { spin<<<1, 1>>>(out); }
__global__ void stage(int* out) { extern __shared__ int room[]; __shared__ int fixed[4]; room[threadIdx.x] = fixed[threadIdx.x] = blockIdx.x; __syncthreads(); out[blockIdx.x] = room[3 - threadIdx.x] + fixed[3 - threadIdx.x]; }
__global__ void stages(int* out, int blocks) { stage<<<blocks, 4, 16 * (threadIdx.x + 1)>>>(out); }
__global__ void timed(int* out, int left) { long long t; asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(t)); out[left] = t; if (left > 0) timed<<<1, 1>>>(out, left - 1); }
__global__ void stale(int* out) { cudaStream_t s; cudaStreamCreateWithFlags(&s, cudaStreamNonBlocking); cudaStreamDestroy(s); mark<<<1, 1, 0, s>>>(out, 1); }
__global__ void clears(int* out) { cudaMemsetAsync(out, 0, 4, 0); }
__global__ void launches_clears(int* out) { clears<<<1, 1>>>(out); }
})";

struct FamilyRun {
  std::vector<int> out = std::vector<int>(64);
  SimulationOutcome outcome;
  LaunchTree tree;

  FamilyRun(const std::string& kernel, std::uint32_t threads, const std::vector<int>& scalars = {},
            SimulatedLaunch launch = {}) {
    static SimulatedProgram program(ptx_of(kFamilySource));
    launch.symbol = kernel;
    launch.launch.block = Dim3{threads};
    launch.arguments = {buffer("out", out)};
    for (const int& value : scalars) launch.arguments.emplace_back(scalar(value));
    outcome = program.run(launch);
    tree = outcome.tree.value_or(LaunchTree{});
  }

  std::vector<int> marks() const { return {out.begin() + 1, out.begin() + 1 + out[0]}; }

  std::vector<LaunchStatus> statuses() const {
    std::vector<LaunchStatus> result;
    result.reserve(tree.launches.size());
    for (const GridLaunch& launch : tree.launches) result.push_back(launch.status);
    return result;
  }

  /// How many blocks of each grid were traced.
  std::map<std::uint32_t, int> traced() const {
    std::map<std::uint32_t, int> blocks;
    for (const TracedBlock& block : tree.accesses->blocks) ++blocks[block.grid];
    return blocks;
  }
};

}  // namespace

TEST_CASE("children run after their parent, each with its descendants, and tail launches last") {
  const FamilyRun run("tails", 1);
  CHECK(run.marks() == std::vector{1, 2, 3, 4, 5, 6});
  const std::vector<GridLaunch>& all = run.tree.launches;
  REQUIRE(all.size() == 9);
  CHECK(run.statuses() == std::vector(9, LaunchStatus::Ran));
  CHECK(all[1].stream == LaunchStream::Tail);
  CHECK(all[4].stream == LaunchStream::FireAndForget);
  CHECK(all[3].line == 4);
  CHECK(all[3].launched < all[0].ended);
  CHECK(all[0].ended < all[3].started);
  CHECK(all[3].completed < all[4].started);
  CHECK(all[4].completed < all[1].started);
  CHECK(all[0].completed == all[2].completed);
  CHECK(parameter_of<int>(run.tree, all[2], 1) == 5);
  CHECK(FamilyRun("tails", 1).tree == run.tree);
  CHECK_FALSE(FamilyRun("mark", 1, {1}).outcome.tree.has_value());
}

TEST_CASE("children run by id unless a stream or an event orders them") {
  CHECK(FamilyRun("backwards", 3, {0}).marks() == std::vector{2, 1, 0});
  CHECK(FamilyRun("backwards", 3, {1}).marks() == std::vector{0, 1, 2});
  const FamilyRun named("backwards", 3, {2});
  CHECK(named.marks() == std::vector{0, 1, 2});
  CHECK(named.tree.launches.at(3).named_stream == 3);
  CHECK(FamilyRun("waits", 2).marks() == std::vector{1, 2});
  CHECK(FamilyRun("stale", 1).tree.launches.at(1).error == 400);
}

TEST_CASE("a child of a bad shape fails for its thread alone") {
  for (const std::vector<int>& shape :
       {std::vector{0, 1, 0}, {1, 2048, 0}, {1, 65, 0}, {1, 1, 49'153}, {-1, 1, 0}}) {
    const FamilyRun run("shaped", 2, shape);
    CHECK(run.outcome.findings.empty());
    CHECK(std::vector(run.out.begin(), run.out.begin() + 6) == std::vector{0, 0, 0, 9, 9, 0});
    const GridLaunch& child = run.tree.launches.at(1);
    CHECK(child.status == LaunchStatus::Failed);
    CHECK(child.error == 9);
    CHECK(child.was_submitted == 1);
  }
  CHECK(FamilyRun("shaped", 2, {2, 64, 49'152}).statuses() == std::vector(2, LaunchStatus::Ran));
}

TEST_CASE("launches past the pending limit fail") {
  const FamilyRun run("flood", 1, {4}, {.device_runtime = {.pending_limit = 3}});
  CHECK(run.marks() == std::vector{0, 1, 2});
  CHECK(run.tree.launches.at(4).error == 69);
  CHECK(run.tree.launches.at(4).was_submitted == 1);
  CHECK(run.outcome.printed.at(0).text == "cudaErrorLaunchPendingCountExceeded");
  // Four wait, and the first to run makes two more. Those are complete before the next two are made.
  CHECK(FamilyRun("tails", 1, {}, {.device_runtime = {.pending_limit = 6}}).marks().size() == 6);
  CHECK(FamilyRun("tails", 1, {}, {.device_runtime = {.pending_limit = 5}}).marks().size() == 5);
}

TEST_CASE("a child that is given shared or local memory is held back") {
  const FamilyRun fine("passes", 1, {0});
  CHECK(fine.out[0] == 7);
  CHECK(fine.tree.launches.at(1).parameters[1] == std::byte{});
  for (const int kind : {1, 2}) {
    const FamilyRun run("passes", 1, {kind});
    CHECK(run.tree.launches.at(1).status == LaunchStatus::InvalidPointer);
    CHECK(run.tree.launches.at(1).error == 1);
  }
}

TEST_CASE("runaway launches stop at the tree's limits") {
  const FamilyRun deep("chain", 1);
  CHECK(deep.out[0] == kMaxTreeDepth + 1);
  CHECK(deep.tree.launches.size() == kMaxTreeDepth + 2);
  CHECK(deep.tree.launches.back().status == LaunchStatus::OverLimit);
  const FamilyRun wide("flood", 32, {4000}, {.timeout_seconds = 60, .device_runtime = {.pending_limit = 1}});
  CHECK(wide.tree.launches.size() == kMaxTreeLaunches + 1);
  CHECK(std::ranges::count(wide.statuses(), LaunchStatus::OverLimit) == 1);
}

TEST_CASE("an error in a child names its launch and keeps the tree") {
  using enum LaunchStatus;
  const FamilyRun run("strays", 3, {63});
  const Finding finding = only_finding(run.outcome);
  CHECK(finding.message ==
        "In stray, launch 2: on line 15, thread 1 of block 0 writes 4 bytes at byte offset 256 of out, which "
        "holds 256 bytes.");
  CHECK(finding.launch == 2);
  CHECK(finding.threads.at(0).launch == 2);
  CHECK(run.statuses() == std::vector{Ran, Ran, Unfinished, Unfinished});
  CHECK(run.outcome.printed.at(0) == PrintedText{.text = "stray"});

  const FamilyRun traced("strays", 3, {63}, {.tracing = TraceOptions{}});
  CHECK(only_finding(traced.outcome) == finding);

  const FamilyRun late("spins", 1, {}, {.timeout_seconds = 0.02});
  CHECK(only_finding(late.outcome).kind == FindingKind::Timeout);
  CHECK(late.statuses() == std::vector{Ran, Unfinished});
  CHECK_HAS(error_of([] { FamilyRun("launches_clears", 1); }), "__cudaCDP2MemsetAsync");
}

TEST_CASE("the global timer rises from one grid to the next") {
  const FamilyRun run("timed", 1, {2});
  CHECK(run.out[2] < run.out[1]);
  CHECK(run.out[1] < run.out[0]);
}

TEST_CASE("the tree's log holds the root and then the children") {
  const FamilyRun run("stages", 3, {2}, {.tracing = TraceOptions{}});
  const AccessLog& root = *run.outcome.accesses;
  const AccessLog& log = *run.tree.accesses;
  CHECK(run.traced() == std::map<std::uint32_t, int>{{0, 1}, {1, 2}, {2, 2}, {3, 2}});
  CHECK(root.blocks.size() == 1);
  CHECK(root.sites == log.sites);
  CHECK(root.regions == log.regions);
  CHECK(std::ranges::equal(root.events, events_of(log, log.blocks[0])));
  CHECK(std::ranges::find(log.regions, true, &MemoryRegion::is_dynamic)->bytes == 48);
  CHECK(std::ranges::count_if(root.events, [&](const WarpEvent& event) {
          return log.sites[event.site].kind == SiteKind::Launch && event.lanes == 0b111;
        }) == 1);
  std::set<std::string> touched;
  for (const WarpEvent& event : log.events) {
    if (is_access(log.sites[event.site].kind)) touched.insert(log.regions.at(event.region).name);
  }
  CHECK(touched == std::set<std::string>{"fixed", "out", "room"});
}

TEST_CASE("children share a budget, on which the focus has the first claim") {
  using Blocks = std::map<std::uint32_t, int>;
  const std::uint32_t block_events =
      FamilyRun("stages", 1, {1}, {.tracing = TraceOptions{}}).tree.accesses->blocks.at(1).event_count;
  const auto traced = [&](int blocks, std::vector<std::uint32_t> focus) {
    return FamilyRun("stages", 4, {blocks},
                     {.tracing = TraceOptions{.budget = 5 * block_events, .focus_launch = std::move(focus)}})
        .traced();
  };
  CHECK(traced(2, {}) == Blocks{{0, 1}, {1, 2}, {2, 2}});
  CHECK(traced(2, {3}) == Blocks{{0, 1}, {1, 2}, {4, 2}});
  CHECK(traced(2, {9, 9}) == traced(2, {}));
  CHECK(traced(8, {}) == Blocks{{0, 1}, {1, 5}});
  CHECK(traced(8, {2}) == Blocks{{0, 1}, {3, 5}});
}

}  // namespace warpglass::test
