// In a kernel, malloc and cudaMalloc both
// draw on one heap, of 8 MiB by default,
// however much memory the GPU has free.
__global__ void use(int* p, int* got) {
  *p = 1;
  *got = *p;
}

__global__ void release(int* a, int* b) {
  free(a);
  if (b != nullptr) cudaFree(b);
}

__global__ void device_heap(int* got,
                            int mib) {
  int* a = (int*)malloc(1024);
  if (a != nullptr) use<<<1, 1>>>(a, got);
  int* b;
  size_t bytes = size_t(mib) << 20;
  if (cudaMalloc(&b, bytes)
      == cudaSuccess) {
    use<<<1, 1>>>(b, got + 1);
  } else {
    printf("No room for %d MiB\n", mib);
    b = nullptr;
  }
  release<<<1, 1, 0,
            cudaStreamTailLaunch>>>(a, b);
}
