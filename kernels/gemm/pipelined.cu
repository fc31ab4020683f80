// Pipelined: ask for data one step before it is needed. The next tiles travel
// from global memory while these are multiplied, and go to a second stage of
// shared memory, so one barrier is enough. Likewise each thread reads its
// next values from shared memory while it multiplies the current ones. With
// the waits hidden, fewer warps are needed, and each can have a larger tile.
#define TILE_M 128
#define TILE_N 256
#define TILE_K 8
#define THREADS_X 16
#define THREADS_Y 16
#define THREADS (THREADS_X * THREADS_Y)
#define ROWS 8  // Of c, for each thread.
#define COLS 16
#define LANES_Y 4  // How a warp's 32 lanes are laid out.
#define LANES_X 8
#define WARP_M (LANES_Y * ROWS)
#define WARP_N (LANES_X * COLS)

// Past a matrix's edge, loads give zero and stores do nothing. A float4 must
// start on a multiple of 16 bytes, so other row lengths go float by float.
__device__ float4 load(const float* p, int rows, int cols, int y, int x) {
  if (y >= rows || x >= cols) return {};
  p += size_t(y) * cols + x;
  if (cols % 4 == 0) return *(const float4*)p;
  return {p[0], x + 1 < cols ? p[1] : 0, x + 2 < cols ? p[2] : 0,
          x + 3 < cols ? p[3] : 0};
}

__device__ void store(float* p, int rows, int cols, int y, int x,
                      const float* v) {
  if (y >= rows || x >= cols) return;
  p += size_t(y) * cols + x;
  if (cols % 4 == 0) {
    *(float4*)p = {v[0], v[1], v[2], v[3]};
  } else {
#pragma unroll
    for (int i = 0; i < 4; ++i)
      if (x + i < cols) p[i] = v[i];
  }
}

// Four floats from shared memory to registers, in one instruction.
__device__ void read(float* to, const float* from) {
  float4 v = *(const float4*)from;
  to[0] = v.x, to[1] = v.y, to[2] = v.z, to[3] = v.w;
}

extern "C" __global__ void __launch_bounds__(THREADS, 1)
    gemm(const float* a, const float* b, float* c, int m, int n, int k) {
  // The 4 spare floats spread the transposing writes over the banks.
  __shared__ __align__(16) float as[2][TILE_K][TILE_M + 4];
  __shared__ __align__(16) float bs[2][TILE_K][TILE_N];
  int top = blockIdx.y * TILE_M, left = blockIdx.x * TILE_N;
  unsigned thread = threadIdx.y * THREADS_X + threadIdx.x;
  int warp = thread / 32, lane = thread % 32;
  int row = warp / (TILE_N / WARP_N) * WARP_M + lane / LANES_X * 4;
  int col = warp % (TILE_N / WARP_N) * WARP_N + lane % LANES_X * 4;

  // This thread's share of the next tiles, on its way to shared memory.
  constexpr int kLoadsA = TILE_M * TILE_K / 4 / THREADS;
  constexpr int kLoadsB = TILE_K * TILE_N / 4 / THREADS;
  constexpr int kStepA = TILE_M / kLoadsA, kStepB = TILE_K / kLoadsB;
  float4 next_a[kLoadsA], next_b[kLoadsB];
  int ay = thread * 4 / TILE_K, ax = thread * 4 % TILE_K;
  int by = thread * 4 / TILE_N, bx = thread * 4 % TILE_N;
  const float* pa = a + size_t(top + ay) * k + ax;
  const float* pb = b + size_t(by) * n + left + bx;
  bool inside = top + TILE_M <= m && left + TILE_N <= n && (n | k) % 4 == 0;

  auto fetch = [&](int k0) {
    if (inside && k0 + TILE_K <= k) {  // Most tiles need no checks.
#pragma unroll
      for (int j = 0; j < kLoadsA; ++j)
        next_a[j] = *(const float4*)(pa + size_t(j * kStepA) * k);
#pragma unroll
      for (int j = 0; j < kLoadsB; ++j)
        next_b[j] = *(const float4*)(pb + size_t(j * kStepB) * n);
    } else {
#pragma unroll
      for (int j = 0; j < kLoadsA; ++j)
        next_a[j] = load(a, m, k, top + ay + j * kStepA, k0 + ax);
#pragma unroll
      for (int j = 0; j < kLoadsB; ++j)
        next_b[j] = load(b, k, n, k0 + by + j * kStepB, left + bx);
    }
    pa += TILE_K, pb += size_t(TILE_K) * n;
  };
  auto publish = [&](int stage) {
#pragma unroll
    for (int j = 0; j < kLoadsA; ++j) {
      int y = ay + j * kStepA;
      as[stage][ax][y] = next_a[j].x, as[stage][ax + 1][y] = next_a[j].y;
      as[stage][ax + 2][y] = next_a[j].z, as[stage][ax + 3][y] = next_a[j].w;
    }
#pragma unroll
    for (int j = 0; j < kLoadsB; ++j)
      *(float4*)&bs[stage][by + j * kStepB][bx] = next_b[j];
  };
  // Two sets of values: one is read while the other is multiplied.
  float av[2][ROWS] = {}, bv[2][COLS] = {};
  auto read_step = [&](int stage, int i) {
#pragma unroll
    for (int y = 0; y < ROWS; y += 4)
      read(&av[i % 2][y], &as[stage][i][row + y * LANES_Y]);
#pragma unroll
    for (int x = 0; x < COLS; x += 4)
      read(&bv[i % 2][x], &bs[stage][i][col + x * LANES_X]);
  };

  float sum[ROWS][COLS] = {};
  auto multiply = [&](int set) {
#pragma unroll
    for (int x = 0; x < COLS; ++x)
#pragma unroll
      for (int j = 0; j < ROWS; ++j) {
        // To and fro, so that each multiply-add reuses an operand of the last.
        int y = x % 2 == 0 ? j : ROWS - 1 - j;
        sum[y][x] += av[set][y] * bv[set][x];
      }
  };

  fetch(0);
  publish(0);
  for (int k0 = 0, stage = 0; k0 < k; k0 += TILE_K) {
    fetch(k0 + TILE_K);
    __syncthreads();

#pragma unroll
    for (int i = 0; i < TILE_K; ++i) {
      read_step(stage, i);
      // Early enough for the writes to end before the next barrier.
      if (i == TILE_K - 2) publish(stage ^ 1);
      multiply((i + 1) % 2);  // The step before, or zeros at the very start.
    }
    stage ^= 1;
  }
  multiply(1);

#pragma unroll
  for (int y = 0; y < ROWS; ++y)
#pragma unroll
    for (int x = 0; x < COLS; x += 4)
      store(c, m, n, top + row + y / 4 * 4 * LANES_Y + y % 4,
            left + col + x * LANES_X, &sum[y][x]);
}
