// A child may get a pointer to global
// memory, constant memory or the heap.
__constant__ int primes[4] = {2, 3, 5, 7};

__global__ void copy(int* to,
                     const int* from) {
  to[threadIdx.x] = from[threadIdx.x];
}

__global__ void release(int* heap) {
  free(heap);
}

__global__ void child_pointers(
    const int* in, int* out) {
  int* heap = (int*)malloc(4 * sizeof(int));
  if (heap == nullptr) return;
  for (int i = 0; i < 4; i++)
    heap[i] = i * i;
  copy<<<1, 4>>>(out, in);
  copy<<<1, 4>>>(out + 4, primes);
  copy<<<1, 4>>>(out + 8, heap);
  release<<<1, 1, 0,
            cudaStreamTailLaunch>>>(heap);
}
