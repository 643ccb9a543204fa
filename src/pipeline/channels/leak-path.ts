import { BANDS } from './band-levels.ts';
import type { ChannelMemory } from './channel-memory.ts';
import { mean } from './decibels.ts';

/** In dB. Ratios beyond these come from digital silence, and would swamp a mean. */
const MIN_GAIN = -60;
const MAX_GAIN = 40;
/** Down to this many dB below its peak, the source is loud enough to measure a leak by. */
const LOUD_RANGE = 12;
/** Delays up to this many frames are bleed, which may be louder than its source where the channels' gains differ. */
const BLEED_LAGS = 2;
/** An echo is weaker than its source. Where the target is the louder in more bands, its own talker speaks. */
const MAX_LOUDER_BANDS = 5;
/** A block's weight in dB rises with the source's level, and falls with how loosely the target follows the source. */
const WEIGHT_OF_LEVEL = 0.5;
const WEIGHT_OF_SLACK = 1.5;

/** What one block says about one delay. */
interface Measurement {
  readonly block: number;
  readonly sourcePeak: number;
  readonly weight: number;
  readonly gains: Float32Array;
}

/**
 * How one channel leaks into another, as a gain in dB for each delay and band. The target's own talker can only add
 * to a leak, so within a block the least of target(t) − source(t − lag) is close to the gain at a true delay, and far
 * below it at any other.
 */
export class LeakPath {
  readonly #target: ChannelMemory;
  readonly #source: ChannelMemory;
  readonly #delays: { measurements: Measurement[]; gains: Float32Array }[];
  #block = 0;

  constructor(target: ChannelMemory, source: ChannelMemory) {
    this.#target = target;
    this.#source = source;
    this.#delays = Array.from({ length: source.lags }, () => ({ measurements: [], gains: new Float32Array(BANDS) }));
  }

  /** The gain with no delay, averaged over the bands. */
  get directGain(): number {
    return mean(this.#delays[0].gains);
  }

  /** Takes in the channels' latest block. */
  learn(): void {
    const loud = this.#source.peak - LOUD_RANGE;
    for (const [lag, { measurements, gains }] of this.#delays.entries()) {
      if (measurements[0]?.block <= this.#block - this.#source.capacity) measurements.shift();
      const measurement = this.#measure(lag);
      if (measurement) measurements.push(measurement);
      average(
        measurements.filter(({ sourcePeak }) => sourcePeak >= loud),
        gains,
      );
    }
    this.#block++;
  }

  /** Raises `expected`, [frame][BANDS], to the level that the source leaks plus `offset` dB. */
  predict(expected: Float32Array, offset: number): void {
    for (const [lag, { gains }] of this.#delays.entries()) {
      const source = this.#source.delayed(lag);
      for (let band = 0; band < BANDS; band++) {
        const gain = gains[band] + offset;
        for (let at = band; at < expected.length; at += BANDS) {
          if (source[at] + gain > expected[at]) expected[at] = source[at] + gain;
        }
      }
    }
  }

  #measure(lag: number): Measurement | undefined {
    const targetPeaks = this.#target.bandPeaks(0);
    const sourcePeaks = this.#source.bandPeaks(lag);
    let louderBands = 0;
    for (let band = 0; band < BANDS; band++) if (targetPeaks[band] > sourcePeaks[band]) louderBands++;
    if (lag > BLEED_LAGS && louderBands > MAX_LOUDER_BANDS) return undefined;

    const target = this.#target.delayed(0);
    const source = this.#source.delayed(lag);
    // An echo's delay falls between two frames, so it is measured against the quieter of them.
    const earlier = this.#source.delayed(lag > 0 ? lag + 1 : 0);
    const gains = new Float32Array(BANDS);
    let slack = 0;
    for (let band = 0; band < BANDS; band++) {
      let least = MAX_GAIN;
      for (let at = band; at < target.length; at += BANDS)
        least = Math.min(least, target[at] - Math.min(source[at], earlier[at]));
      gains[band] = Math.max(MIN_GAIN, least);
      slack += Math.max(0, targetPeaks[band] - sourcePeaks[band] - least) / BANDS;
    }
    const sourcePeak = mean(sourcePeaks);
    const weight = 10 ** ((WEIGHT_OF_LEVEL * sourcePeak - WEIGHT_OF_SLACK * slack) / 10);
    return { block: this.#block, sourcePeak, weight, gains };
  }
}

function average(measurements: readonly Measurement[], gains: Float32Array): void {
  const total = measurements.reduce((sum, { weight }) => sum + weight, 0);
  gains.fill(measurements.length > 0 ? 0 : MIN_GAIN);
  for (const measurement of measurements) {
    const share = measurement.weight / total;
    for (let band = 0; band < BANDS; band++) gains[band] += share * measurement.gains[band];
  }
}
