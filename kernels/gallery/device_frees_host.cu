// The host allocated this buffer, so only
// the host may free it.
__global__ void release(int* data) {
  free(data);
}

__global__ void device_frees_host(
    int* data) {
  data[0] = 1;
  release<<<1, 1, 0,
            cudaStreamTailLaunch>>>(data);
}
