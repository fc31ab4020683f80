struct Particle {
  int x, y, z, vx, vy, vz, mass, id;
};

__global__ void from_structures(
    const Particle* p, int* out) {
  int i = blockIdx.x * 256 + threadIdx.x;
  out[i] = p[i].x + 1;
}

__global__ void from_arrays(const int* x,
                            int* out) {
  int i = blockIdx.x * 256 + threadIdx.x;
  out[i] = x[i] + 1;
}
