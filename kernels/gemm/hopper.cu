// Hopper: the copy engine (TMA) fills shared memory and wgmma multiplies
// straight from it, so threads only give orders. One warpgroup of 128 threads
// asks for tiles, and two multiply 64 rows each. Blocks stay for many tiles of
// c, and work in pairs that share each tile of b. BF16 in and out, FP32 sums.
//
// The host must:
// - compile for sm_90a, and allow SHARED_BYTES of dynamic shared memory;
// - launch blocks of THREADS_X by THREADS_Y in a grid of (g, 1, 1). Any even g
//   is right; the number of SMs, rounded down to even, is fastest. The kernel
//   declares its own clusters of 2, so a plain cuLaunchKernel does;
// - pass a, b, c, m, n, k and then three CUtensorMaps by value, each from
//   cuTensorMapEncodeTiled with BFLOAT16, rank 2, element strides {1, 1},
//   INTERLEAVE_NONE, SWIZZLE_128B, L2_PROMOTION_L2_128B and OOB_FILL_NONE:
//
//     map     dimensions   row stride    box
//     map_a   {k, m}       2 k bytes     {64, 128}
//     map_b   {n, k}       2 n bytes     {64, 64}
//     map_c   {n, m}       2 n bytes     {64, 16}
//
// TMA needs rows that are a multiple of 16 bytes. Unless both n and k are
// multiples of 8, the kernel ignores all three maps (pass 128 zero bytes for
// each) and its threads copy element by element, which is far slower.
#include <cuda_bf16.h>

#define TILE_M 128
#define TILE_N 256
#define TILE_K 64
#define THREADS_X 128
#define THREADS_Y 3
#define SHARED_BYTES 230464
#define STAGES 4
#define BAND 8  // Pairs of tiles in a column of the order of work.

using bf16 = __nv_bfloat16;
using Barrier = unsigned long long;

struct alignas(64) TensorMap {
  unsigned char opaque[128];
};

// Every box has rows of 64 elements, swizzled: see swizzle().
struct Shared {
  bf16 a[STAGES][TILE_M][64];
  bf16 b[STAGES][TILE_N / 64][TILE_K][64];
  bf16 c[8][2][16][64];  // Two boxes for each warp that multiplies.
  Barrier full[STAGES], empty[STAGES];
};
static_assert(sizeof(Shared) + 1024 == SHARED_BYTES, "with room to align it");

// Where column x of row y is kept, so that a column meets all the banks.
__device__ int swizzle(int y, int x) {
  return x ^ (y % 8 * 8);
}

__device__ unsigned address(const void* p) {
  return unsigned(__cvta_generic_to_shared(p));
}

// A place in the ring of stages. A barrier's phase flips on each lap.
struct Ring {
  unsigned count = 0;
  __device__ unsigned stage() const {
    return count % STAGES;
  }
  __device__ unsigned phase() const {
    return count / STAGES % 2;
  }
};

__device__ void init(Barrier& barrier, int arrivals) {
  asm volatile("mbarrier.init.shared.b64 [%0], %1;" ::"r"(address(&barrier)),
               "r"(arrivals)
               : "memory");
}

__device__ void wait(Barrier& barrier, unsigned phase) {
  unsigned done;
  do {
    asm volatile(
        "{ .reg .pred p; mbarrier.try_wait.parity.shared.b64 p, [%1], %2;"
        "selp.u32 %0, 1, 0, p; }"
        : "=r"(done)
        : "r"(address(&barrier)), "r"(phase)
        : "memory");
  } while (!done);
}

// Arrives, and makes the barrier wait for that many bytes from TMA too.
__device__ void arrive_expecting(Barrier& barrier, int bytes) {
  asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;"
               :
               : "r"(address(&barrier)), "r"(bytes)
               : "memory");
}

// Arrives at the barrier of either block of the pair.
__device__ void arrive_in(int block, Barrier& barrier) {
  asm volatile(
      "{ .reg .b32 r; mapa.shared::cluster.u32 r, %0, %1;"
      "mbarrier.arrive.shared::cluster.b64 _, [r]; }"
      :
      : "r"(address(&barrier)), "r"(block)
      : "memory");
}

// Lets TMA and wgmma see what this thread wrote to shared memory.
__device__ void fence_writes() {
  asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
}

__device__ void load_box(void* to, const TensorMap& map, int y, int x,
                         Barrier& full) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global"
      ".mbarrier::complete_tx::bytes [%0], [%1, {%2, %3}], [%4];"
      :
      : "r"(address(to)), "l"(&map), "r"(x), "r"(y), "r"(address(&full))
      : "memory");
}

__device__ void load_box_for_pair(void* to, const TensorMap& map, int y, int x,
                                  Barrier& full) {
  asm volatile(
      "cp.async.bulk.tensor.2d.shared::cluster.global"
      ".mbarrier::complete_tx::bytes.multicast::cluster"
      " [%0], [%1, {%2, %3}], [%4], %5;"
      :
      : "r"(address(to)), "l"(&map), "r"(x), "r"(y), "r"(address(&full)),
        "h"((unsigned short)0b11)
      : "memory");
}

// What load_box does, done by a warpgroup's threads.
template <int kRows>
__device__ void copy_box(bf16 (&to)[kRows][64], const bf16* p, int rows,
                         int cols, int top, int left) {
  int x = threadIdx.x % 64, first = threadIdx.x / 64 * 8;
  int end = left + x < cols ? rows - top : 0;
  p += size_t(top + first) * cols + left + x;
#pragma unroll 1
  for (int y = first; y < kRows; y += 16, p += size_t(16) * cols) {
    bf16 v[8];  // Eight loads are on their way before the first is needed.
#pragma unroll
    for (int i = 0; i < 8; ++i)
      v[i] = y + i < end ? p[size_t(i) * cols] : bf16(0.0f);
#pragma unroll
    for (int i = 0; i < 8; ++i) to[y + i][swizzle(i, x)] = v[i];
  }
}

// Tells wgmma where an operand starts, how far apart its boxes and its groups
// of 8 rows are, and that it is swizzled.
__device__ unsigned long long describe(const bf16* p) {
  constexpr unsigned long long kBox = TILE_K * 128, kGroup = 8 * 128;
  return (address(p) & 0x3ffff) / 16 | kBox / 16 << 16 | kGroup / 16 << 32 |
         1ull << 62;
}

#define SUM4(i) \
  "+f"(sum[i]), "+f"(sum[i + 1]), "+f"(sum[i + 2]), "+f"(sum[i + 3])
#define SUM16(i) SUM4(i), SUM4(i + 4), SUM4(i + 8), SUM4(i + 12)
#define SUM64(i) SUM16(i), SUM16(i + 16), SUM16(i + 32), SUM16(i + 48)

// Starts sum = a b, or sum += a b, for a of 64 by 16 and b of 16 by 256.
__device__ void wgmma(float (&sum)[128], const bf16* a, const bf16* b,
                      bool add) {
  asm volatile(
      "{ .reg .pred add; setp.ne.u32 add, %130, 0;"
      "wgmma.mma_async.sync.aligned.m64n256k16.f32.bf16.bf16 {"
      "%0,%1,%2,%3,%4,%5,%6,%7,%8,%9,%10,%11,%12,%13,%14,%15,%16,%17,%18,%19,"
      "%20,%21,%22,%23,%24,%25,%26,%27,%28,%29,%30,%31,%32,%33,%34,%35,%36,"
      "%37,%38,%39,%40,%41,%42,%43,%44,%45,%46,%47,%48,%49,%50,%51,%52,%53,"
      "%54,%55,%56,%57,%58,%59,%60,%61,%62,%63,%64,%65,%66,%67,%68,%69,%70,"
      "%71,%72,%73,%74,%75,%76,%77,%78,%79,%80,%81,%82,%83,%84,%85,%86,%87,"
      "%88,%89,%90,%91,%92,%93,%94,%95,%96,%97,%98,%99,%100,%101,%102,%103,"
      "%104,%105,%106,%107,%108,%109,%110,%111,%112,%113,%114,%115,%116,%117,"
      "%118,%119,%120,%121,%122,%123,%124,%125,%126,%127"
      "}, %128, %129, add, 1, 1, 0, 1; }"  // The last 1: b is row-major.
      : SUM64(0), SUM64(64)
      : "l"(describe(a)), "l"(describe(b)), "r"(int(add))
      : "memory");
}

// Calls work(top, left) for each of this block's tiles. They run down narrow
// bands of c, so that blocks at work together find their inputs in L2.
template <class Work>
__device__ void for_each_tile(int m, int n, Work work) {
  int down = (m - 1) / (2 * TILE_M) + 1, across = (n - 1) / TILE_N + 1;
  // The fewest pairs that finish as soon: the rest would only draw power.
  int tiles = down * across, rounds = (tiles - 1) / (gridDim.x / 2) + 1;
  int pairs = (tiles - 1) / rounds + 1;
  if (blockIdx.x / 2 >= pairs) return;
  for (int i = blockIdx.x / 2; i < tiles; i += pairs) {
    int first = i / (BAND * across) * BAND, at = i % (BAND * across);
    int height = min(BAND, down - first);
    work(((first + at % height) * 2 + blockIdx.x % 2) * TILE_M,
         at / height * TILE_N);
  }
}

extern "C" __global__ void __cluster_dims__(2, 1, 1)
    __launch_bounds__(THREADS_X* THREADS_Y, 1)
        gemm(const __nv_bfloat16* a, const __nv_bfloat16* b, __nv_bfloat16* c,
             int m, int n, int k, const __grid_constant__ TensorMap map_a,
             const __grid_constant__ TensorMap map_b,
             const __grid_constant__ TensorMap map_c) {
  extern __shared__ unsigned char shared[];
  Shared& s = *(Shared*)(shared + (-address(shared) & 1023));
  bool tma = (n | k) % 8 == 0;
  // The shuffle shows the compiler that a warp's lanes agree.
  int group = __shfl_sync(~0u, threadIdx.y, 0);

  if (group == 0 && threadIdx.x < STAGES) {
    init(s.full[threadIdx.x], 1);
    init(s.empty[threadIdx.x], 4);  // Two warpgroups in each of two blocks.
    asm volatile("fence.mbarrier_init.release.cluster;" ::: "memory");
  }
  asm volatile("barrier.cluster.arrive.relaxed; barrier.cluster.wait;" ::
                   : "memory");

  Ring ring;
  if (group == 0) {
    asm volatile("setmaxnreg.dec.sync.aligned.u32 56;");
    if (!tma || threadIdx.x == 0) {
      for_each_tile(m, n, [&](int top, int left) {
        for (int k0 = 0; k0 < k; k0 += TILE_K, ++ring.count) {
          int stage = ring.stage();
          Barrier& full = s.full[stage];
          wait(s.empty[stage], ring.phase() ^ 1);
          if (tma) {
            arrive_expecting(full, sizeof s.a[0] + sizeof s.b[0]);
            load_box(s.a[stage], map_a, top, k0, full);
            for (int j = blockIdx.x % 2; j < TILE_N / 64; j += 2)
              load_box_for_pair(s.b[stage][j], map_b, k0, left + j * 64, full);
          } else {
            copy_box(s.a[stage], a, m, k, top, k0);
#pragma unroll 1
            for (int j = 0; j < TILE_N / 64; ++j)
              copy_box(s.b[stage][j], b, k, n, k0, left + j * 64);
            fence_writes();
            asm volatile("bar.sync 1, 128;" ::: "memory");
            if (threadIdx.x == 0) arrive_expecting(full, 0);
          }
        }
      });
    }
  } else {
    asm volatile("setmaxnreg.inc.sync.aligned.u32 224;");
    int warp = (group - 1) * 4 + threadIdx.x / 32, lane = threadIdx.x % 32;
    float sum[128];
    unsigned result[64];  // The last tile, as pairs of BF16.
    int result_top = 0, result_left = 0;
    bool pending = false;

    // Sends 16 rows by 64 columns of the result from this warp to c.
    auto store_box = [&](int j) {
      auto& box = s.c[warp][j % 2];
      int top = result_top + warp * 16, left = result_left + j * 64;
      asm volatile("cp.async.bulk.wait_group.read 1;" ::: "memory");
      __syncwarp();
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        const unsigned* v = &result[j * 16 + i * 4];
        int y = lane % 16, x = i * 16 + lane / 16 * 8;
        asm volatile(
            "stmatrix.sync.aligned.m8n8.x4.shared.b16 [%0], {%1,%2,%3,%4};"
            :
            : "r"(address(&box[y][swizzle(y, x)])), "r"(v[0]), "r"(v[1]),
              "r"(v[2]), "r"(v[3])
            : "memory");
      }
      fence_writes();
      __syncwarp();
      if (!tma) {
#pragma unroll 1
        for (int at = lane; at < 16 * 64; at += 32) {
          int y = at / 64, x = at % 64;
          if (top + y < m && left + x < n)
            c[size_t(top + y) * n + left + x] = box[y][swizzle(y, x)];
        }
      } else if (lane == 0) {
        asm volatile(
            "cp.async.bulk.tensor.2d.global.shared::cta.bulk_group"
            " [%0, {%1, %2}], [%3]; cp.async.bulk.commit_group;"
            :
            : "l"(&map_c), "r"(left), "r"(top), "r"(address(box))
            : "memory");
      }
      __syncwarp();
    };
    // Tells both blocks that this warpgroup has finished with the last stage.
    auto release = [&] {
      if (threadIdx.x < 2)
        arrive_in(threadIdx.x, s.empty[(ring.count - 1) % STAGES]);
    };
    auto multiply = [&](bool first) {
      int stage = ring.stage();
      wait(s.full[stage], ring.phase());
      asm volatile("wgmma.fence.sync.aligned;" ::: "memory");
#pragma unroll
      for (int i = 0; i < TILE_K; i += 16)
        wgmma(sum, &s.a[stage][(group - 1) * 64][i], s.b[stage][0][i],
              !first || i > 0);
      asm volatile("wgmma.commit_group.sync.aligned;" ::: "memory");
      asm volatile("wgmma.wait_group.sync.aligned 1;" ::: "memory");
      if (!first) release();
      ++ring.count;
    };

    for_each_tile(m, n, [&](int top, int left) {
    // The last tile leaves while the tensor cores start on this one.
#pragma unroll
      for (int j = 0; j < TILE_N / 64; ++j) {
        if (j == 0 || j * TILE_K < k) multiply(j == 0);
        if (pending) store_box(j);
      }
      for (int k0 = TILE_N / 64 * TILE_K; k0 < k; k0 += TILE_K) multiply(false);
      asm volatile("wgmma.wait_group.sync.aligned 0;"
                   : SUM64(0), SUM64(64)::"memory");
      release();
#pragma unroll
      for (int i = 0; i < 64; ++i)
        asm volatile("cvt.rn.bf16x2.f32 %0, %1, %2;"
                     : "=r"(result[i])
                     : "f"(sum[2 * i + 1]), "f"(sum[2 * i]));
      result_top = top, result_left = left, pending = true;
    });
#pragma unroll
    for (int j = 0; j < TILE_N / 64; ++j)
      if (pending) store_box(j);
    asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
  }
  // Neither block may leave while the other can still reach its barriers.
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory");
}
