// Kernels take byte addresses and counts, and never allocate: the caller's Workspace owns the memory.

/** The first byte above the kernels' own constants. */
export function heapBase(): usize {
  return __heap_base;
}

export { finishStep, isSteady, largestSum, packChannel, stackFrame } from './convolution';
export { normaliseFrame, poolBands, replaceAndSum } from './features';
export { powerSpectra } from './fft';
export * from './flac';
export { lanesToRows } from './lanes';
export { multiplyPlanes } from './multiply';
export * from './pcm';
export * from './resample';
export { finishTile, transformTile, transformWeights } from './winograd';
