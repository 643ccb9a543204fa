// Kernels take byte addresses and counts. Memory is reserved only while a stage is set up, and goes with its Workspace.

export * from './cepstrum';
export * from './channels';
export { createSpectra, writeSpectra } from './fft';
export { GAMMATONE_BYTES, gammatone } from './gammatone';
export { multiplicativeUpdate, multiplyAdd, normaliseColumns } from './matrix';
export { reserve } from './memory';
export * from './neural/index';
export * from './pcm';
export { pyknogram, TRACKER_BYTES } from './pyknogram';
export * from './resample';
export { autocorrelate, squareRoots } from './spectral';
export { separateEnergy, teagerEnergy } from './teager';
