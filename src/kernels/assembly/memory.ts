const CACHE_LINE_BYTES: usize = 64;

/** The address of `bytes` zeroed bytes that start on a cache line and are followed by one. They are never freed. */
export function reserve(bytes: usize): usize {
  return (heap.alloc(bytes + 2 * CACHE_LINE_BYTES) + CACHE_LINE_BYTES - 1) & ~(CACHE_LINE_BYTES - 1);
}
