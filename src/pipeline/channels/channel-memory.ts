import { concatenate } from '../../dsp/arrays.ts';
import { BANDS } from './band-levels.ts';
import { mean, SILENCE } from './decibels.ts';

/** The share of blocks whose quietest moment lies below the noise floor. */
const NOISE_QUANTILE = 0.2;

/** What is remembered of one channel's band levels, in dB. */
export class ChannelMemory {
  /** The level of the loudest remembered block. It is a mean over the bands, so a beep hardly moves it. */
  peak = SILENCE;
  /** The most frames by which the latest block can be delayed. */
  readonly lags: number;
  /** How many blocks are remembered. */
  readonly capacity: number;
  /** The latest block, after `lags` earlier frames. */
  #levels: Float32Array;
  #bandPeaks: Float32Array[] = [];
  readonly #blocks: { peak: number; troughs: Float32Array }[] = [];

  constructor(lags: number, capacity: number) {
    this.lags = lags;
    this.capacity = capacity;
    this.#levels = new Float32Array(lags * BANDS).fill(SILENCE);
  }

  /** Takes levels laid out [frame][BANDS]. */
  add(block: Float32Array): void {
    this.#levels = concatenate([this.#levels.subarray(-this.lags * BANDS), block]);
    const troughs = block.slice(0, BANDS);
    for (let at = 0; at < block.length; at++) troughs[at % BANDS] = Math.min(troughs[at % BANDS], block[at]);
    this.#bandPeaks = [];
    const peak = mean(this.bandPeaks(0));
    if (this.#blocks.push({ peak, troughs }) > this.capacity) this.#blocks.shift();
    this.peak = Math.max(...this.#blocks.map(({ peak }) => peak));
  }

  /** The latest block as it would be `lag` frames late. */
  delayed(lag: number): Float32Array {
    return this.#levels.subarray((this.lags - lag) * BANDS, this.#levels.length - lag * BANDS);
  }

  /** The highest level of each band in `delayed(lag)`. */
  bandPeaks(lag: number): Float32Array {
    if (this.#bandPeaks[lag]) return this.#bandPeaks[lag];
    const levels = this.delayed(lag);
    const peaks = levels.slice(0, BANDS);
    for (let band = 0; band < BANDS; band++) {
      for (let at = band; at < levels.length; at += BANDS) if (levels[at] > peaks[band]) peaks[band] = levels[at];
    }
    this.#bandPeaks[lag] = peaks;
    return peaks;
  }

  /** A level a band. */
  noiseFloor(): Float32Array {
    const column = new Float32Array(this.#blocks.length);
    return new Float32Array(BANDS).map((_, band) => {
      for (let block = 0; block < column.length; block++) column[block] = this.#blocks[block].troughs[band];
      return column.sort()[Math.floor(NOISE_QUANTILE * column.length)];
    });
  }
}
