// Kernels take byte addresses and counts, and never allocate: the caller's Workspace owns the memory.

/** The first byte above the kernels' own constants. */
export function heapBase(): usize {
  return __heap_base;
}

export { normaliseFrame, poolBands, replaceAndSum } from './features';
export { powerSpectra } from './fft';
export { lanesToRows } from './lanes';
export * from './pcm';
export * from './resample';
