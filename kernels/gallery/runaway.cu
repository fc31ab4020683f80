// Steps of two pass over zero from an odd
// depth, so this recursion has no end.
__global__ void runaway(int* grids,
                        int depth) {
  *grids += 1;
  if (depth != 0)
    runaway<<<1, 1>>>(grids, depth - 2);
}
