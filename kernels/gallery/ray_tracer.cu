// A block sends 9 x 9 rays through its
// tile. If neighbours differ it launches
// four smaller tiles; if not, it blends.
// Each fmaf is spelled out, so that every
// device rounds alike.
#define N 384

__device__ float dot(float3 a, float3 b) {
  return fmaf(a.x, b.x,
              fmaf(a.y, b.y, a.z * b.z));
}

// p + t * d
__device__ float3 along(float3 p, float t,
                        float3 d) {
  return {fmaf(t, d.x, p.x),
          fmaf(t, d.y, p.y),
          fmaf(t, d.z, p.z)};
}

// How far along d a ball of radius 1 is.
__device__ float hit(float3 p, float3 d,
                     float3 centre) {
  float3 to = along(centre, -1, p);
  float a = dot(d, d), b = dot(to, d);
  float q =
      fmaf(b, b, a * (1 - dot(to, to)));
  if (q < 0 || b < 0) return 1e9f;
  return (b - sqrtf(q)) / a;
}

__device__ float3 ball(int k) {
  return {k == 0 ? -0.9f : 1.5f, 1,
          k == 0 ? 5.0f : 7.0f};
}

// The colour of the sky or the floor.
__device__ float3 ground(float3 p,
                         float3 d) {
  float3 haze = {236, 240, 245};
  if (d.y >= 0)
    return along(haze, fminf(d.y, 1),
                 {-105, -75, -20});
  float t = -p.y / d.y;
  p = along(p, t, d);
  float3 sun = {-0.5f, 0.75f, -0.4f};
  bool shadow =
      hit(p, sun, ball(0)) < 1e9f
      || hit(p, sun, ball(1)) < 1e9f;
  float near = (shadow ? 22 : 9) / (t + 9);
  return along(haze, near, {-60, -66, -72});
}

// A pixel, as 0xBBGGRR. Balls are mirrors.
__device__ int trace(int x, int y) {
  float3 p = {0, 1.6f, 0};
  float3 d = {(x - 192) / 384.0f,
              (150 - y) / 384.0f, 1};
  int tint = 0xFFFFFF;
  for (int bounce = 0; bounce < 3;
       bounce++) {
    float t0 = hit(p, d, ball(0));
    float t1 = hit(p, d, ball(1));
    if (fminf(t0, t1) == 1e9f) break;
    p = along(p, fminf(t0, t1), d);
    float3 n = along(p, -1, ball(t1 < t0));
    d = along(d, -2 * dot(d, n), n);
    tint &= t1 < t0 ? 0xFF9FBF : 0xBFDF5F;
  }
  float3 c = ground(p, d);
  return int(c.x) * (tint & 255) / 255
         | int(c.y) * (tint >> 8 & 255)
                   / 255
               << 8
         | int(c.z) * (tint >> 16) / 255
               << 16;
}

// Of the three channels, the largest.
__device__ int contrast(int a, int b) {
  int most = 0;
  for (int s = 0; s < 24; s += 8)
    most = max(most, abs((a >> s & 255)
                         - (b >> s & 255)));
  return most;
}

// From a to b, by eighths.
__device__ int blend(int a, int b, int k) {
  int rb = (a & 0xFF00FF) * (8 - k)
           + (b & 0xFF00FF) * k;
  int g = (a & 0xFF00) * (8 - k)
          + (b & 0xFF00) * k;
  return (rb / 8 & 0xFF00FF)
         | (g / 8 & 0xFF00);
}

__global__ void ray_tracer(int* image,
                           int x0, int y0,
                           int size,
                           int depth,
                           int threshold) {
  __shared__ int ray[9][9];
  int i = threadIdx.x, j = threadIdx.y;
  int step = size / 8;
  x0 += blockIdx.x * size;
  y0 += blockIdx.y * size;
  int x = x0 + i * step, y = y0 + j * step;
  int own = ray[j][i] = trace(x, y);
  __syncthreads();
  int right = ray[j][min(i + 1, 8)];
  int below = ray[min(j + 1, 8)][i];
  int edge = max(contrast(own, right),
                 contrast(own, below));
  if (__syncthreads_or(edge > threshold)
      && depth > 0 && step > 1) {
    if (i == 0 && j == 0)
      ray_tracer<<<dim3(2, 2), blockDim>>>(
          image, x0, y0, size / 2,
          depth - 1, threshold);
    return;
  }
  if (i == 8 || j == 8) return;
  int corner = ray[j + 1][i + 1];
  for (int b = 0; b < step; b++) {
    int k = 8 * b / step;
    int from = blend(own, below, k);
    int to = blend(right, corner, k);
    for (int a = 0; a < step; a++)
      image[(y + b) * N + x + a] =
          blend(from, to, 8 * a / step);
  }
}
