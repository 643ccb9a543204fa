// Kernels take byte addresses and counts, and never allocate: the caller's Workspace owns the memory.

/** The first byte above the kernels' own constants. */
export function heapBase(): usize {
  return __heap_base;
}

export { finishStep, isSteady, largestSum, packChannel, stackFrame } from './convolution';
export { normaliseFrame, poolBands, replaceAndSum } from './features';
export { powerSpectra } from './fft';
export * from './flac';
export { GAMMATONE_BYTES, gammatone } from './gammatone';
export { lanesToRows } from './lanes';
export { multiplicativeUpdate, multiplyAdd, normaliseColumns } from './matrix';
export { multiplyPlanes } from './multiply';
export * from './pcm';
export { pyknogram, TRACKER_BYTES } from './pyknogram';
export * from './resample';
export { autocorrelate, squareRoots } from './spectral';
export { separateEnergy, teagerEnergy } from './teager';
export { finishTile, transformTile, transformWeights } from './winograd';
