import { mean } from '../dsp/arrays.ts';
import { SILENCE } from '../dsp/scales.ts';
import type { Workspace } from '../kernels/workspace.ts';
import { BANDS } from './band-levels.ts';

export const ROW_BYTES = 4 * BANDS;
/** The share of blocks whose quietest moment lies below the noise floor. */
const NOISE_QUANTILE = 0.2;

export interface MemoryShape {
  /** Frames in a whole block. */
  readonly blockFrames: number;
  /** The most frames by which the latest block can be delayed. */
  readonly lags: number;
  /** How many blocks are remembered. */
  readonly capacity: number;
}

/** What is remembered of one channel's band levels, in dB. */
export class ChannelMemory {
  /** The level of the loudest remembered block. It is a mean over the bands, so a beep hardly moves it. */
  peak = SILENCE;
  /** The same for the latest block. */
  blockPeak = SILENCE;
  /** The level of the loudest remembered vowel: of the third strongest band, since a beep fills two at most. */
  vowelPeak = SILENCE;
  /** Frames in the latest block. */
  frames = 0;
  /** Each band's highest level in the latest block, were it delayed: [lag][BANDS]. */
  bandPeaks: Float32Array = new Float32Array(0);
  readonly #workspace: Workspace;
  readonly #shape: MemoryShape;
  /** The latest block, after `lags` earlier frames. */
  readonly #levels: number;
  readonly #bandPeaks: number;
  readonly #blocks: { peak: number; vowelPeak: number; troughs: Float32Array }[] = [];
  /** For each band, the blocks' troughs in rising order. */
  readonly #sortedTroughs = Array.from({ length: BANDS }, (): number[] => []);

  constructor(workspace: Workspace, shape: MemoryShape) {
    this.#workspace = workspace;
    this.#shape = shape;
    this.#levels = workspace.reserve((shape.lags + shape.blockFrames) * ROW_BYTES);
    this.#bandPeaks = workspace.reserve(shape.lags * ROW_BYTES);
    workspace.floats(this.#levels, shape.lags * BANDS).fill(SILENCE);
  }

  /** Takes levels laid out [frame][BANDS]. */
  add(block: Float32Array): void {
    const { lags, blockFrames } = this.#shape;
    const levels = this.#workspace.floats(this.#levels, (lags + blockFrames) * BANDS);
    levels.copyWithin(0, this.frames * BANDS).set(block, lags * BANDS);
    this.frames = block.length / BANDS;
    for (let lag = 0; lag < lags; lag++) {
      this.#workspace.kernels.peakLevels(this.delayed(lag), this.frames, BANDS, this.#bandPeaks + lag * ROW_BYTES);
    }
    this.bandPeaks = this.#workspace.floats(this.#bandPeaks, lags * BANDS);
    this.#remember(block);
  }

  /** The address of the latest block as it would be `lag` frames late. */
  delayed(lag: number): number {
    return this.#levels + (this.#shape.lags - lag) * ROW_BYTES;
  }

  /** A level a band. */
  noiseFloor(): number[] {
    return this.#sortedTroughs.map((troughs) => troughs[Math.floor(NOISE_QUANTILE * troughs.length)]);
  }

  #remember(block: Float32Array): void {
    const troughs = block.slice(0, BANDS);
    for (let at = 0; at < block.length; at++) if (block[at] < troughs[at % BANDS]) troughs[at % BANDS] = block[at];
    this.blockPeak = mean(this.bandPeaks.subarray(0, BANDS));
    const vowelPeak = this.bandPeaks.slice(0, BANDS).sort()[BANDS - 3];
    this.#blocks.push({ peak: this.blockPeak, vowelPeak, troughs });
    const forgotten = this.#blocks.length > this.#shape.capacity ? this.#blocks.shift() : undefined;
    this.peak = this.#blocks.reduce((highest, { peak }) => Math.max(highest, peak), SILENCE);
    this.vowelPeak = this.#blocks.reduce((highest, block) => Math.max(highest, block.vowelPeak), SILENCE);
    this.#sortedTroughs.forEach((sorted, band) => {
      // The new trough takes the forgotten one's place, and then moves to its own.
      let at = forgotten ? sorted.indexOf(forgotten.troughs[band]) : sorted.length;
      for (; at > 0 && sorted[at - 1] > troughs[band]; at--) sorted[at] = sorted[at - 1];
      for (; at + 1 < sorted.length && sorted[at + 1] < troughs[band]; at++) sorted[at] = sorted[at + 1];
      sorted[at] = troughs[band];
    });
  }
}
