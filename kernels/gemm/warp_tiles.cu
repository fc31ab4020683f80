// Warp tiles: each warp takes a compact 32 by 64 part of the block's tile,
// and its lanes interleave in squares of 4 by 4. Neighbouring lanes now read
// neighbouring float4s of shared memory, so reads have no bank conflicts.
#define TILE_M 128
#define TILE_N 128
#define TILE_K 16
#define THREADS_X 16
#define THREADS_Y 16
#define THREADS (THREADS_X * THREADS_Y)
#define ROWS 8  // Of c, for each thread.
#define COLS 8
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

extern "C" __global__ void __launch_bounds__(THREADS, 2)
    gemm(const float* a, const float* b, float* c, int m, int n, int k) {
  // The 4 spare floats spread the transposing writes over the banks.
  __shared__ __align__(16) float as[TILE_K][TILE_M + 4];
  __shared__ __align__(16) float bs[TILE_K][TILE_N];
  int top = blockIdx.y * TILE_M, left = blockIdx.x * TILE_N;
  int thread = threadIdx.y * THREADS_X + threadIdx.x;
  int warp = thread / 32, lane = thread % 32;
  int row = warp / (TILE_N / WARP_N) * WARP_M + lane / LANES_X * 4;
  int col = warp % (TILE_N / WARP_N) * WARP_N + lane % LANES_X * 4;

  float sum[ROWS][COLS] = {};
  for (int k0 = 0; k0 < k; k0 += TILE_K) {
#pragma unroll
    for (int j = 0; j < TILE_M * TILE_K / 4 / THREADS; ++j) {
      int at = (j * THREADS + thread) * 4, y = at / TILE_K, x = at % TILE_K;
      float4 v = load(a, m, k, top + y, k0 + x);
      as[x][y] = v.x, as[x + 1][y] = v.y;
      as[x + 2][y] = v.z, as[x + 3][y] = v.w;
    }
#pragma unroll
    for (int j = 0; j < TILE_K * TILE_N / 4 / THREADS; ++j) {
      int at = (j * THREADS + thread) * 4, y = at / TILE_N, x = at % TILE_N;
      *(float4*)&bs[y][x] = load(b, k, n, k0 + y, left + x);
    }
    __syncthreads();

#pragma unroll
    for (int i = 0; i < TILE_K; ++i) {
      float av[ROWS], bv[COLS];
#pragma unroll
      for (int y = 0; y < ROWS; y += 4) read(&av[y], &as[i][row + y * LANES_Y]);
#pragma unroll
      for (int x = 0; x < COLS; x += 4) read(&bv[x], &bs[i][col + x * LANES_X]);
#pragma unroll
      for (int y = 0; y < ROWS; ++y)
#pragma unroll
        for (int x = 0; x < COLS; ++x) sum[y][x] += av[y] * bv[x];
    }
    __syncthreads();
  }

#pragma unroll
  for (int y = 0; y < ROWS; ++y)
#pragma unroll
    for (int x = 0; x < COLS; x += 4)
      store(c, m, n, top + row + y / 4 * 4 * LANES_Y + y % 4,
            left + col + x * LANES_X, &sum[y][x]);
}
