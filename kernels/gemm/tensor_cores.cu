// Tensor cores: a warp multiplies a 16 by 16 piece of a and a 16 by 8 piece of
// b with one mma instruction. Inputs and output are BF16, and sums are FP32.
// To keep up, cp.async fills shared memory without passing through registers,
// and ldmatrix hands each lane the elements that mma expects of it.
// Needs compute capability 8.0 or later.
#include <cuda_bf16.h>

#define TILE_M 128
#define TILE_N 256
#define TILE_K 32
#define THREADS_X 32
#define THREADS_Y 8
#define SHARED_BYTES 81408
#define THREADS (THREADS_X * THREADS_Y)
#define STAGES 3
#define WARP_M 64
#define WARP_N 64

using bf16 = __nv_bfloat16;

// The 8 spare elements put the rows that ldmatrix reads in different banks.
struct Stage {
  bf16 a[TILE_M][TILE_K + 8];
  bf16 b[TILE_K][TILE_N + 8];
};
static_assert(STAGES * sizeof(Stage) == SHARED_BYTES, "");

__device__ unsigned shared_address(const void* p) {
  return unsigned(__cvta_generic_to_shared(p));
}

// Starts to copy a tile, 8 elements at a time, with zeros past the matrix's
// edge. Rows that are not a multiple of 16 bytes go element by element.
template <int kRows, int kPitch>
__device__ void copy(bf16 (&tile)[kRows][kPitch], const bf16* p, int rows,
                     int cols, int top, int left) {
  constexpr int kCols = kPitch - 8, kStep = THREADS * 8 / kCols;
  int thread = threadIdx.y * THREADS_X + threadIdx.x;
  if (cols % 8 == 0) {
    int y = thread * 8 / kCols, x = thread * 8 % kCols;
    const bf16* from = p + size_t(top + y) * cols + left + x;
#pragma unroll
    for (int j = 0; j < kRows; j += kStep) {
      bool inside = top + y + j < rows && left + x < cols;
      asm volatile("cp.async.cg.shared.global [%0], [%1], 16, %2;"
                   :
                   : "r"(shared_address(&tile[y + j][x])),
                     "l"(inside ? from + size_t(j) * cols : p),
                     "r"(inside ? 16 : 0)
                   : "memory");
    }
  } else {
    for (int at = thread; at < kRows * kCols; at += THREADS) {
      int y = top + at / kCols, x = left + at % kCols;
      tile[at / kCols][at % kCols] =
          y < rows && x < cols ? p[size_t(y) * cols + x] : bf16(0.0f);
    }
  }
}

// Stores two neighbours, or those of them that are inside the matrix.
__device__ void store(bf16* p, int rows, int cols, int y, int x,
                      const float* v) {
  if (y >= rows || x >= cols) return;
  p += size_t(y) * cols + x;
  if (cols % 2 == 0) {
    *(__nv_bfloat162*)p = __floats2bfloat162_rn(v[0], v[1]);
  } else {
    p[0] = __float2bfloat16(v[0]);
    if (x + 1 < cols) p[1] = __float2bfloat16(v[1]);
  }
}

// The warp reads a 16 by 16 piece. Each lane names 8 elements of one row.
__device__ void read(unsigned* to, const bf16* from) {
  asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0,%1,%2,%3}, [%4];"
               : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
               : "r"(shared_address(from))
               : "memory");
}

__device__ void read_transposed(unsigned* to, const bf16* from) {
  asm volatile(
      "ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0,%1,%2,%3}, [%4];"
      : "=r"(to[0]), "=r"(to[1]), "=r"(to[2]), "=r"(to[3])
      : "r"(shared_address(from))
      : "memory");
}

__device__ void mma(float* sum, const unsigned* a, const unsigned* b) {
  asm volatile(
      "mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 "
      "{%0,%1,%2,%3}, {%4,%5,%6,%7}, {%8,%9}, {%0,%1,%2,%3};"
      : "+f"(sum[0]), "+f"(sum[1]), "+f"(sum[2]), "+f"(sum[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(b[0]), "r"(b[1]));
}

extern "C" __global__ void __launch_bounds__(THREADS)
    gemm(const __nv_bfloat16* a, const __nv_bfloat16* b, __nv_bfloat16* c,
         int m, int n, int k) {
  extern __shared__ __align__(16) unsigned char shared[];
  Stage* stages = (Stage*)shared;
  int top = blockIdx.y * TILE_M, left = blockIdx.x * TILE_N;
  int warp = threadIdx.y, lane = threadIdx.x;
  int row = warp / (TILE_N / WARP_N) * WARP_M;
  int col = warp % (TILE_N / WARP_N) * WARP_N;

  auto fetch = [&](unsigned step) {
    copy(stages[step % STAGES].a, a, m, k, top, step * TILE_K);
    copy(stages[step % STAGES].b, b, k, n, step * TILE_K, left);
    asm volatile("cp.async.commit_group;" ::: "memory");
  };
  // Waits for the oldest stage that is still on its way.
  auto publish = [&] {
    asm volatile("cp.async.wait_group %0;" ::"n"(STAGES - 2) : "memory");
    __syncthreads();
  };
  unsigned av[2][WARP_M / 16][4], bv[2][WARP_N / 16][4];
  auto read_step = [&](unsigned step, int i) {
    const Stage& stage = stages[step % STAGES];
    int ly = lane % 16, lx = lane / 16 * 8;
#pragma unroll
    for (int y = 0; y < WARP_M / 16; ++y)
      read(av[i % 2][y], &stage.a[row + y * 16 + ly][i * 16 + lx]);
#pragma unroll
    for (int x = 0; x < WARP_N / 16; ++x)
      read_transposed(bv[i % 2][x], &stage.b[i * 16 + ly][col + x * 16 + lx]);
  };

  for (int step = 0; step < STAGES - 1; ++step) fetch(step);
  publish();
  read_step(0, 0);
  float sum[WARP_M / 16][WARP_N / 8][4] = {};
  for (unsigned step = 0; step * TILE_K < k;) {
    fetch(step + STAGES - 1);
#pragma unroll
    for (int i = 0; i < TILE_K / 16; ++i) {
      if (i == TILE_K / 16 - 1) publish(), ++step;
      read_step(step, (i + 1) % (TILE_K / 16));
#pragma unroll
      for (int y = 0; y < WARP_M / 16; ++y)
#pragma unroll
        for (int x = 0; x < WARP_N / 8; ++x)
          mma(sum[y][x], av[i % 2][y], &bv[i % 2][x / 2][x % 2 * 2]);
    }
  }
  asm volatile("cp.async.wait_all;" ::: "memory");

  // Of each 16 by 8 result, a lane holds two pairs that are 8 rows apart.
#pragma unroll
  for (int y = 0; y < WARP_M / 8; ++y)
#pragma unroll
    for (int x = 0; x < WARP_N / 8; ++x)
      store(c, m, n, top + row + y * 8 + lane / 4,
            left + col + x * 8 + lane % 4 * 2, &sum[y / 2][x][y % 2 * 2]);
}
