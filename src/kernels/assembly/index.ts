// Kernels take byte addresses and counts, and never allocate: the caller's Workspace owns the memory.

/** The first byte above the kernels' own constants. */
export function heapBase(): usize {
  return __heap_base;
}
