// Subdivision launched from the device: a
// block whose tile must be split launches a
// grid for its parts.
#include "mandelbrot.cuh"

// The host sees success even if a child
// launch fails, so the kernel keeps count.
struct Tally {
  unsigned launches, failures, error;
};

__global__ void subdivide(Dwell* image,
                          int side,
                          int limit,
                          int left, int top,
                          int tile,
                          Tally* tally) {
  left += blockIdx.x * tile;
  top += blockIdx.y * tile;
  if (!needs_splitting(image, side, limit,
                       left, top, tile)
      || threadIdx.x + threadIdx.y != 0)
    return;

  subdivide<<<dim3(kSplit, kSplit),
              dim3(kLeaf, kLeaf), 0,
              cudaStreamFireAndForget>>>(
      image, side, limit, left, top,
      tile / kSplit, tally);
  const cudaError_t error =
      cudaGetLastError();
  atomicAdd(&tally->launches, 1);
  if (error != cudaSuccess
      && atomicAdd(&tally->failures, 1)
             == 0)
    tally->error = error;
}
