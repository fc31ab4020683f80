// A kernel allocates from the device heap
// and hands the pointer to the host, whose
// cudaFree may not take it.
__global__ void allocate(size_t* handle) {
  void* p = nullptr;
  cudaMalloc(&p, 1024);
  *handle = (size_t)p;
}

__global__ void host_frees_device(
    size_t* handle) {
  allocate<<<1, 1>>>(handle);
}
