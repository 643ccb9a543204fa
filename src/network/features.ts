import { FFT_SIZE, Framer, type Outside } from '../dsp/framer.ts';
import type { Kernels, Workspace } from '../kernels/workspace.ts';
import { BANDS, designBands } from './bands.ts';

export { BANDS };
export const PLANES = 2;
/** A feature is stored as the integer nearest to its value times this. */
export const FEATURE_SCALE = 1024;
export const SAMPLE_RATE = 16_000;
/** Samples per frame: 10 ms. */
export const HOP = 160;

/** Frames in the means that cancel the level and the channel. */
const MEAN_FRAMES = 300;
/** How many of the level's frames lie in the future. */
const LEVEL_AHEAD = 20;
const FRAME_BYTES = BANDS * PLANES * 2;

/** Samples past the end of a group of four frames that are needed before the group comes out. */
export const FEATURE_LOOK_AHEAD = LEVEL_AHEAD * HOP + (FFT_SIZE - HOP) / 2;
/** Samples before a frame that can affect it: the two means, one after the other, and the window. */
export const FEATURE_MEMORY = (2 * MEAN_FRAMES - LEVEL_AHEAD) * HOP + FFT_SIZE;

/** Gets the address of `count` frames of [BANDS][PLANES] in 16 bits, which the next batch overwrites. */
export type FrameConsumer = (frames: number, count: number) => void;

/**
 * Turns 16 kHz samples into the network's input. Frame j is centred on (j + ½) · 10 ms.
 *
 *     plane 1 = ¼ ln(band power / M + 1e-6) + 1, where M is the mean power of all bands in frames j − 279 … j + 20
 *     plane 2 = plane 1 less that band's mean of plane 1 in frames j − 299 … j
 *
 * The means take in only frames that exist. Weights depend on these values, so they must never change.
 */
export class FeatureStream {
  /** The most frames that are given out at once. */
  readonly batchFrames: number;
  readonly #kernels: Kernels;
  readonly #consume: FrameConsumer;
  readonly #framer: Framer;
  readonly #features: number;
  readonly #output: number;

  /** The signal is zero outside the recording, unless `outside` says otherwise. */
  constructor(workspace: Workspace, consume: FrameConsumer, outside?: Outside) {
    const { kernels } = workspace;
    this.#kernels = kernels;
    this.#consume = consume;
    const transform = (samples: number, frames: number) =>
      this.#giveUpTo(kernels.pushFeatures(this.#features, samples, frames, this.#output));
    this.#framer = new Framer(workspace, { windowLength: FFT_SIZE, hop: HOP }, transform, outside);
    this.batchFrames = this.#framer.batchFrames;
    const spectra = kernels.createSpectra(FFT_SIZE, HOP);
    const bands = storeBandTable(workspace);
    this.#features = kernels.createFeatures(spectra, bands, BANDS, MEAN_FRAMES, LEVEL_AHEAD, FEATURE_SCALE);
    this.#output = workspace.reserve(this.batchFrames * FRAME_BYTES);
  }

  push(samples: Float32Array): void {
    this.#framer.push(samples);
  }

  /** Gives out the remaining frames, to make ceil(samples / HOP) in all. The next `push` starts a new recording. */
  flush(): void {
    this.#framer.flush();
    this.#giveUpTo(this.#kernels.flushFeatures(this.#features, this.#output));
  }

  #giveUpTo(end: number): void {
    this.#consume(this.#output, (end - this.#output) / FRAME_BYTES);
  }
}

/** For each band in turn: its first bin and its count of bins as integers, then as many weights. */
function storeBandTable(workspace: Workspace): number {
  const bands = designBands();
  const table = workspace.reserve(bands.reduce((bytes, { weights }) => bytes + 8 + weights.length * 4, 0));
  let address = table;
  for (const { firstBin, weights } of bands) {
    workspace.ints(address, 2).set([firstBin, weights.length]);
    workspace.floats(address + 8, weights.length).set(weights);
    address += 8 + weights.length * 4;
  }
  return table;
}
