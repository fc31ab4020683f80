// A thread splits its keys about a pivot
// and launches a kernel for each side.
// Short runs are sorted by insertion.
__device__ void insertion_sort(float* a,
                               int n) {
  for (int i = 1; i < n; i++) {
    float key = a[i];
    int j = i;
    for (; j > 0 && a[j - 1] > key; j--)
      a[j] = a[j - 1];
    a[j] = key;
  }
}

__global__ void quicksort(float* keys,
                          int first, int n,
                          int depth,
                          int threshold) {
  float* a = keys + first;
  if (n <= threshold || depth <= 0) {
    insertion_sort(a, n);
    return;
  }
  float pivot = a[n / 2];
  int i = 0, j = n - 1;
  while (i <= j) {
    while (a[i] < pivot) i++;
    while (a[j] > pivot) j--;
    if (i > j) break;
    float left = a[i];
    a[i++] = a[j];
    a[j--] = left;
  }
  // Neither side waits for the other.
  cudaStream_t s = cudaStreamFireAndForget;
  if (j > 0)
    quicksort<<<1, 1, 0, s>>>(
        keys, first, j + 1, depth - 1,
        threshold);
  if (i < n - 1)
    quicksort<<<1, 1, 0, s>>>(
        keys, first + i, n - i, depth - 1,
        threshold);
}
