// The two ways that need no device runtime.
// They are compiled apart from it, as a
// program without it would be.
#include "mandelbrot.cuh"

// One thread for each pixel.
__global__ void flat(Dwell* image, int side,
                     int limit) {
  draw_leaf(image, side, limit,
            blockIdx.x * kLeaf,
            blockIdx.y * kLeaf);
}

// One level of the subdivision. It takes
// the parts of each listed tile, and lists
// those that must be split. The host reads
// `count` back to size the next launch.
__global__ void level(Dwell* image,
                      int side, int limit,
                      const int2* parents,
                      int tile,
                      int2* to_split,
                      unsigned* count) {
  const int left = parents[blockIdx.x].x
                   + blockIdx.y * tile;
  const int top = parents[blockIdx.x].y
                  + blockIdx.z * tile;
  if (!needs_splitting(image, side, limit,
                       left, top, tile)
      || threadIdx.x + threadIdx.y != 0)
    return;

  to_split[atomicAdd(count, 1)] =
      make_int2(left, top);
}

// For verification. A pixel that nothing
// wrote is past the limit, and matches
// nothing.
__global__ void count_differences(
    const Dwell* a, const Dwell* b,
    int limit, unsigned* count) {
  const unsigned i =
      blockIdx.x * blockDim.x + threadIdx.x;
  if (a[i] != b[i] || a[i] > limit)
    atomicAdd(count, 1);
}
