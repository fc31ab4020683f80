// The probes of a kernel that launches kernels: those of any kernel, and wrappers for the two calls of a
// launch. Each kernel has one more parameter, its grid's place among the nodes, which the first wrapper fills
// in.
#define WARPGLASS_TREE
#include "probe_runtime.cuh"

// The child of the planned grid that this thread's next launch repeats, if there is one.
HELPER Plan* claim_plan(const Node& parent, const Node& child) {
  if (parent.plan == kNoSlot) return nullptr;
  Plan* first = warpglass_settings.plans + warpglass_settings.plans[parent.plan].first_child;
  Plan* const end = first + warpglass_settings.plans[parent.plan].child_count;
  const U64 thread = child.parent_block * block_threads() + child.parent_thread;
  // A thread's launches lie together, and it claims them in order.
  for (Plan* last = end; first < last;) {
    Plan* middle = first + (last - first) / 2;
    if (middle->thread < thread || (middle->thread == thread && middle->is_claimed != 0)) {
      first = middle + 1;
    } else {
      last = middle;
    }
  }
  if (first == end || first->thread != thread) return nullptr;
  first->is_claimed = 1;
  const bool is_alike = first->blocks == U64{child.grid[0]} * child.grid[1] * child.grid[2] &&
                        first->block_threads == U64{child.block[0]} * child.block[1] * child.block[2];
  return is_alike ? first : nullptr;
}

PROBE void* warpglass_get_buffer(void* function, dim3 grid, dim3 block, U32 shared_bytes, U32 kernel,
                                 U32 id_offset, U32 line) {
  if (kernel == kNoSlot) return cudaGetParameterBufferV2(function, grid, block, shared_bytes);
  const Settings& settings = warpglass_settings;
  if (fresh(settings.status->is_over_limit) != 0) return nullptr;
  const Node& parent = own_node();
  U32 id = parent.depth < settings.most_depth ? 1 + atomicAdd(&settings.status->launches, 1) : kNoSlot;
  const bool is_over_limit = id >= settings.most_nodes;
  if (is_over_limit) {
    if (atomicExch(&settings.status->is_over_limit, 1) != 0) return nullptr;
    id = settings.most_nodes;
  }
  Node child{.launched_ns = now_ns(),
             .parent_block = own_block(),
             .parent = warpglass_grid,
             .parent_thread = own_thread(),
             .depth = parent.depth + 1,
             .kernel = kernel,
             .line = line,
             .grid = {grid.x, grid.y, grid.z},
             .block = {block.x, block.y, block.z},
             .shared_bytes = shared_bytes};
  if (const Plan* plan = claim_plan(parent, child)) {
    child.plan = plan - settings.plans;
    child.records = plan->records;
  }
  void* buffer = is_over_limit ? nullptr : cudaGetParameterBufferV2(function, grid, block, shared_bytes);
  if (buffer != nullptr) {
    *reinterpret_cast<U32*>(static_cast<char*>(buffer) + id_offset) = id;
  } else {
    child.outcome = is_over_limit ? Outcome::OverLimit : Outcome::Failed;
    child.error = is_over_limit ? 0 : cudaPeekAtLastError();
  }
  settings.nodes[id] = child;
  return buffer;
}

// `pointer_words` has a bit for each 8 bytes of the parameters that may be a pointer.
PROBE int warpglass_launch(void* buffer, cudaStream_t stream, U32 id_offset, U64 pointer_words) {
  if (id_offset == kNoSlot) return cudaLaunchDeviceV2(buffer, stream);
  const auto* words = static_cast<const U32*>(buffer);
  Node& child = warpglass_settings.nodes[words[id_offset / 4]];
#pragma unroll 1
  for (U32 i = 0; i < min(id_offset / 4, kKeptParameterWords); ++i) child.parameters[i] = words[i];
  for (; pointer_words != 0 && child.outcome == Outcome::Ran; pointer_words &= pointer_words - 1) {
    child.error = 8 * (__ffsll(pointer_words) - 1);
    const void* pointer = *reinterpret_cast<void* const*>(words + child.error / 4);
    // The child is still launched, since a buffer cannot be given back, and it ends at once.
    if (__isShared(pointer) || __isLocal(pointer)) child.outcome = Outcome::InvalidPointer;
  }
  child.stream = reinterpret_cast<U64>(stream);
  child.was_submitted = 1;
  child.launched_ns = now_ns();
  const int error = cudaLaunchDeviceV2(buffer, stream);
  if (error != 0) {
    child.outcome = Outcome::Failed;
    child.error = error;
  }
  return error;
}
