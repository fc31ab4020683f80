// Each grid launches the next, until none
// are left.
__global__ void countdown(int* grids,
                          int depth) {
  *grids += 1;
  if (depth > 0)
    countdown<<<1, 1>>>(grids, depth - 1);
}
