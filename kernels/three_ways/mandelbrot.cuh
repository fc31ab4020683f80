// What the three ways share, so that they
// differ only in who launches what. A block
// is 16 × 16 threads. It takes one square
// tile of the image.
constexpr int kLeaf = 16;
constexpr int kSplit = 4;

using Dwell = unsigned short;

// The steps that the pixel's orbit takes to
// escape. The intrinsics fix each rounding,
// so that every kernel gets the same answer
// whatever the compiler would have fused.
__device__ inline int dwell_at(int x, int y,
                               int side,
                               int limit) {
  const float step = __fdiv_rn(2.0f, side);
  const float cx =
      __fmaf_rn(x, step, -1.5f);
  const float cy =
      __fmaf_rn(y, step, -1.0f);
  float zx = cx, zy = cy;
  int dwell = 0;
  while (dwell < limit) {
    const float yy = __fmul_rn(zy, zy);
    if (__fmaf_rn(zx, zx, yy) > 4.0f) break;
    zy = __fmaf_rn(__fadd_rn(zx, zx), zy,
                   cy);
    zx = __fmaf_rn(zx, zx,
                   __fsub_rn(cx, yy));
    ++dwell;
  }
  return dwell;
}

__device__ inline void draw_leaf(
    Dwell* image, int side, int limit,
    int left, int top) {
  const int x = left + threadIdx.x,
            y = top + threadIdx.y;
  image[y * side + x] =
      dwell_at(x, y, side, limit);
}

// Draws a leaf, or fills a tile whose whole
// border has one dwell. True if the tile
// must be split instead.
__device__ inline bool needs_splitting(
    Dwell* image, int side, int limit,
    int left, int top, int tile) {
  if (tile == kLeaf) {
    draw_leaf(image, side, limit, left,
              top);
    return false;
  }
  __shared__ int least, most;
  const int thread =
      threadIdx.y * kLeaf + threadIdx.x;
  if (thread == 0) {
    least = limit;
    most = 0;
  }
  __syncthreads();

  const int last = tile - 1;
  for (int i = thread; i < 4 * last;
       i += kLeaf * kLeaf) {
    const int
        edge = i / last,
        along =
            i % last;  // Clockwise from the
                       // top left corner.
    const int x = edge == 0   ? along
                  : edge == 1 ? last
                  : edge == 2 ? last - along
                              : 0;
    const int y = edge == 0   ? 0
                  : edge == 1 ? along
                  : edge == 2
                      ? last
                      : last - along;
    const int dwell = dwell_at(
        left + x, top + y, side, limit);
    atomicMin(&least, dwell);
    atomicMax(&most, dwell);
  }
  __syncthreads();
  if (least != most) return true;

  const Dwell dwell = least;
  for (int y = threadIdx.y; y < tile;
       y += kLeaf) {
    for (int x = threadIdx.x; x < tile;
         x += kLeaf)
      image[(top + y) * side + left + x] =
          dwell;
  }
  return false;
}
