// A block tries the border of its tile. If
// all of it escapes alike, it fills the
// tile. If not, it launches four smaller.
#define N 384
#define LIMIT 48

// Each fmaf is spelled out, so that every
// device rounds alike.
__device__ int escape(int px, int py) {
  float cx = (px - 280) / 128.0f;
  float cy = (py - 191.5f) / 128.0f;
  float x = 0, y = 0;
  int n = 0;
  for (; n < LIMIT; n++) {
    if (fmaf(x, x, y * y) > 4) break;
    float t = fmaf(x, x, fmaf(-y, y, cx));
    y = fmaf(2 * x, y, cy);
    x = t;
  }
  return n;
}

__global__ void mandelbrot(int* image,
                           int x0, int y0,
                           int size,
                           int depth,
                           int threshold) {
  int t = threadIdx.x;
  x0 += blockIdx.x * size;
  y0 += blockIdx.y * size;
  int first = escape(x0, y0);
  bool differs = false;
  for (int i = t; i < 4 * size;
       i += blockDim.x) {
    int a = i / 4, b = i % 2 * (size - 1);
    int n = escape(x0 + (i & 2 ? a : b),
                   y0 + (i & 2 ? b : a));
    differs |= abs(n - first) > threshold;
  }
  differs = __syncthreads_or(differs);
  if (differs && depth > 0 && size > 8) {
    if (t == 0)
      mandelbrot<<<dim3(2, 2), blockDim>>>(
          image, x0, y0, size / 2,
          depth - 1, threshold);
    return;
  }
  for (int i = t; i < size * size;
       i += blockDim.x) {
    int x = x0 + i % size;
    int y = y0 + i / size;
    int n = differs ? escape(x, y) : first;
    image[y * N + x] = n % LIMIT;
  }
}
