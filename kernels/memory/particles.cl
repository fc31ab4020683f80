typedef struct {
  int x, y, z, vx, vy, vz, mass, id;
} Particle;

kernel void from_structures(
    global Particle* p, global int* out) {
  int i = get_global_id(0);
  out[i] = p[i].x + 1;
}

kernel void from_arrays(global int* x,
                        global int* out) {
  int i = get_global_id(0);
  out[i] = x[i] + 1;
}
