#include "core/ptx/parser.hpp"
#include "core/ptx/sites.hpp"
#include "tests/simulator/simulation.hpp"

namespace warpglass::test {

TEST_CASE("the parser reads operands, guards, scopes and labels") {
  const ptx::Module module = ptx::parse(module_around(
      "{ .reg.b16 lo, hi; /* note */ again: @!%p1 ld.global.L1::evict_last.v2.u16 {lo, hi}, [%rd0+-8]; }\n"
      "op %r1|%p1, %tid.x, -5, 0x1FU, 017, 0b11, 0f3F800000, -1.5e+1;"));
  const ptx::Function& kernel = module.functions.at(0);
  REQUIRE(kernel.instructions.size() == 3);
  const ptx::Instruction& load = kernel.instructions[1];
  CHECK(present(load.guard).inverted);
  CHECK(load.modifiers == std::vector<std::string>{"global", "L1::evict_last", "v2", "u16"});
  CHECK(load.operands.at(1).items.at(0).bits == 0 - 8ULL);
  CHECK(load.scope == 1);
  CHECK(load.ptx_line == 6);
  CHECK(kernel.labels.at(0).instruction == 1);

  const std::vector<ptx::Operand>& operands = kernel.instructions[2].operands;
  REQUIRE(operands.size() == 8);
  CHECK(operands[0].kind == ptx::Operand::Kind::Pair);
  CHECK(operands[1].name == "%tid.x");
  const std::array<std::uint64_t, 6> bits{0 - 5ULL, 31, 15, 3, 0x3F800000, 0xC02E000000000000};
  for (std::size_t i = 0; i < bits.size(); ++i) CHECK(operands[2 + i].bits == bits[i]);
}

TEST_CASE("the device runtime's copies and fills count as untraced") {
  const ptx::Module module = ptx::parse(
      module_around("call.uni __cudaCDP2Memcpy2DAsync, (); call.uni __cudaCDP2MemsetAsync_ptsz, ();"));
  CHECK(ptx::find_sites(module, ptx::reach_of(module, module.functions.at(0).name)).empty_log.untraced ==
        std::vector<std::string>{"cudaMemcpyAsync", "cudaMemsetAsync"});
}

TEST_CASE("code inlined from a header gets the line of its call in the main file") {
  const std::string text = module_around(R"(
    .loc 1 10 3
    .loc 1 4 1, function_name $a, inlined_at 1 10 3
    own;
    .loc 2 70 1, function_name $b, inlined_at 1 4 1
    .loc 2 90 1, function_name $c+4, inlined_at 2 70 1
    nested;
    .loc 1 0 1
    moved;)") + ".file 1 \"/home/a.cu\"\n.file 2 \"b.h\"\n";
  const ptx::Module module = ptx::parse(text);
  for (std::size_t i = 1; i <= 3; ++i)
    CHECK(module.functions[0].instructions.at(i).position == ptx::SourcePosition{1, 4});
  CHECK(ptx::parse(text, "b.h").functions[0].instructions.at(2).position == ptx::SourcePosition{2, 90});
}

TEST_CASE("bad PTX is refused with its line") {
  const auto problem = [](const std::string& text) { return error_of([&] { ptx::parse(text); }); };
  CHECK_HAS(problem(""), "Line 1 of the PTX cannot be read: expected '.version'");
  CHECK_HAS(problem(module_around("\nadd.s32 %r1, , 2;")),
            "Line 7 of the PTX cannot be read: expected an operand");
  CHECK_HAS(problem(module_around("mov.b32 %r1, 99999999999999999999;")), "expected a number");
  CHECK_HAS(problem(module_around("{")), "the text ends");
  CHECK_HAS(problem(module_around("/* ")), "a comment never ends");
  CHECK_HAS(problem(module_around("\xFF")), "0xFF");
  CHECK_HAS(problem(module_around("mov " + std::string(5000, '['))), "nest too deeply");
  CHECK_HAS(problem(std::string(ptx::kMaxPtxBytes + 1, ' ')), "32 MiB");
}

TEST_CASE("mutated PTX runs or is refused, and never crashes") {
  const std::string original = ptx_of(R"(
    __device__ int table[3] = {1, 2}; __device__ int* second = table + 1;
    __device__ __noinline__ int down(int n) { return n < 1 ? *second : down(n - 1) ^ n; }
    extern "C" __global__ void k(int* out) {
      __shared__ int box[8];
      box[threadIdx.x] = down(threadIdx.x % 3) / (out[9] + 1);
      __syncthreads();
      int sum = __shfl_xor_sync(0xFF, box[7 - threadIdx.x], 1) + __popc(out[10]);
      for (int i = 0; i < threadIdx.x % 3; ++i) sum += atomicAdd(out + 8, int(sqrtf(sum) * 1.5));
      printf("%d %s", sum, "x");
      out[threadIdx.x] = sum;
    })");
  constexpr std::array kWords{".u8",    ".s64", ".f64", ".f16x2", ".pred", ".v4", ".shared",   ".local",
                              ".param", "%r1",  "%rd1", "%p1",    "0",     "-1",  "{%r1,%r2}", "4294967295",
                              "_",      "down", "k",    "%tid.z", "()",    "[0]", ""};
  Dice dice(7);
  const auto below = [&](std::size_t size) { return dice.between(0, static_cast<std::uint32_t>(size - 1)); };
  int ran = 0;
  int refused = 0;
  for (int round = 0; round < 600; ++round) {
    std::string text = original;
    const std::size_t at = below(text.size());
    if (round % 4 == 0) {
      text[at] = static_cast<char>(dice.between(0, 255));
    } else if (round % 4 == 1) {
      const std::size_t line = text.rfind('\n', at) + 1;
      const std::string moved = text.substr(line, text.find('\n', at) - line + 1);
      text.erase(line, moved.size());
      text.insert(text.rfind('\n', below(text.size())) + 1, moved);
    } else {
      const std::size_t word = std::min(text.find_first_of(".%", at), text.size() - 1);
      text.replace(word, text.find_first_of(" \t\n.,;]", word + 1) - word, kWords[below(kWords.size())]);
    }
    std::vector<int> out(16);
    const std::string problem = error_of([&] {
      SimulatedProgram(text).run(
          {.symbol = "k", .launch = {{1}, {8}}, .arguments = {buffer("out", out)}, .timeout_seconds = 0.02});
    });
    ++(problem.empty() ? ran : refused);
  }
  CHECK(ran > 50);
  CHECK(refused > 50);
}

}  // namespace warpglass::test
