import { mean } from '../dsp/arrays.ts';
import { decibelsToPower } from '../dsp/scales.ts';
import type { Workspace } from '../kernels/workspace.ts';
import { BANDS } from './band-levels.ts';
import { type ChannelMemory, type MemoryShape, ROW_BYTES } from './channel-memory.ts';

/** In dB. Ratios beyond these come from digital silence, and would swamp a mean. */
const MIN_GAIN = -60;
const MAX_GAIN = 40;
/** Down to this many dB below its peak, the source is loud enough to measure a leak by. */
const LOUD_RANGE = 12;
/** Delays up to this many frames are bleed, which may be louder than its source where the channels' gains differ. */
export const BLEED_LAGS = 2;
/** An echo is weaker than its source. Where the target is the louder in more bands, its own talker speaks. */
const MAX_LOUDER_BANDS = 5;
/** A block's weight in dB rises with the source's level, and falls with how loosely the target follows the source. */
const WEIGHT_OF_LEVEL = 0.5;
const WEIGHT_OF_SLACK = 1.5;

/** The same sound in both channels, to within this many dB, is likelier a prompt or a jingle than a leak. */
const COPY_TOLERANCE = 3;
const WEIGHT_OF_A_COPY = -40;
/** A target that strays from the source by more than this many dB is hardly a leak of it, and its gain is cut. */
const SLACK_OF_A_LEAK = 8;
const SLACK_DISCOUNT = 0.5;
/** In dB. A target whose peak is higher by more than this has the higher gain, and so may have the louder echo. */
const LIKE_PEAKS = 6;
const MAX_MISMATCH = 15;

/** What one block says about one delay. */
interface Measurement {
  readonly block: number;
  readonly sourcePeak: number;
  readonly weight: number;
  /** The address of a gain a band. */
  readonly gains: number;
}

/**
 * How one channel leaks into another, as a gain in dB for each delay and band. The target's own talker can only add
 * to a leak, so within a block the least of target(t) − source(t − lag) is close to the gain at a true delay, and far
 * below it at any other.
 */
export class LeakPath {
  readonly #workspace: Workspace;
  readonly #capacity: number;
  readonly #target: ChannelMemory;
  readonly #source: ChannelMemory;
  /** For each lag: the averaged gains, followed by room for each remembered block's. */
  readonly #delays: { measurements: Measurement[]; gains: number; isKnown: boolean }[];
  #block = 0;

  constructor(workspace: Workspace, { lags, capacity }: MemoryShape, target: ChannelMemory, source: ChannelMemory) {
    this.#workspace = workspace;
    this.#capacity = capacity;
    this.#target = target;
    this.#source = source;
    const reserve = () => workspace.reserve((1 + capacity) * ROW_BYTES);
    this.#delays = Array.from({ length: lags }, () => ({ measurements: [], gains: reserve(), isKnown: false }));
  }

  /** The gain with no delay, averaged over the bands. */
  get directGain(): number {
    return mean(this.#workspace.floats(this.#delays[0].gains, BANDS));
  }

  /** Takes in the channels' latest block. `memory` is a view of the whole workspace. */
  learn(memory: Float32Array): void {
    this.#delays.forEach((delay, lag) => {
      const { measurements, gains } = delay;
      if (measurements.length > 0 && measurements[0].block <= this.#block - this.#capacity) measurements.shift();
      if (lag <= BLEED_LAGS || this.#mayBeEcho(lag)) measurements.push(this.#measure(lag, memory));

      const usable = measurements.filter(({ sourcePeak }) => sourcePeak >= this.#source.peak - LOUD_RANGE);
      // Until the source has been loud, the latest block is all there is to go by.
      const latest = measurements.at(-1);
      if (usable.length === 0 && latest?.block === this.#block) usable.push(latest);
      const total = usable.reduce((sum, { weight }) => sum + weight, 0);
      delay.isKnown = usable.length > 0;
      memory.fill(0, gains / 4, gains / 4 + BANDS);
      for (const each of usable) this.#workspace.kernels.addWeighted(gains, each.gains, BANDS, each.weight / total);
    });
    this.#block++;
  }

  /** Raises the levels at `expected` to those that the source leaks, plus `offset` dB. */
  predict(expected: number, offset: number): void {
    const source = this.#source;
    this.#delays.forEach(({ gains, isKnown }, lag) => {
      if (isKnown)
        this.#workspace.kernels.raiseLevels(expected, source.delayed(lag), gains, offset, source.frames, BANDS);
    });
  }

  #mayBeEcho(lag: number): boolean {
    const [target, source] = [this.#target, this.#source];
    const mismatch = Math.min(MAX_MISMATCH, Math.max(0, target.peak - source.peak - LIKE_PEAKS));
    let louderBands = 0;
    for (let band = 0; band < BANDS; band++) {
      if (target.bandPeaks[band] > source.bandPeaks[lag * BANDS + band] + mismatch) louderBands++;
    }
    return louderBands <= MAX_LOUDER_BANDS;
  }

  #measure(lag: number, memory: Float32Array): Measurement {
    const [target, source] = [this.#target, this.#source];
    const gains = this.#delays[lag].gains + (1 + (this.#block % this.#capacity)) * ROW_BYTES;
    // A delay falls between two frames, so it is measured against the quieter of them.
    const earlier = source.delayed(lag + 1);
    this.#workspace.kernels.leastRatios(target.delayed(0), source.delayed(lag), earlier, source.frames, BANDS, gains);
    let slack = 0;
    let sourcePeak = 0;
    for (let band = 0, at = gains / 4; band < BANDS; band++, at++) {
      const bandPeak = source.bandPeaks[lag * BANDS + band];
      slack += Math.max(0, target.bandPeaks[band] - bandPeak - memory[at]) / BANDS;
      sourcePeak += bandPeak / BANDS;
    }
    const discount = SLACK_DISCOUNT * Math.max(0, slack - SLACK_OF_A_LEAK);
    for (let at = gains / 4; at < gains / 4 + BANDS; at++)
      memory[at] = Math.min(MAX_GAIN, Math.max(MIN_GAIN, memory[at])) - discount;
    const isCopy = slack < COPY_TOLERANCE && Math.abs(target.blockPeak - sourcePeak) < COPY_TOLERANCE;
    const weight = decibelsToPower(
      WEIGHT_OF_LEVEL * sourcePeak - WEIGHT_OF_SLACK * slack + (isCopy ? WEIGHT_OF_A_COPY : 0),
    );
    return { block: this.#block, sourcePeak, weight, gains };
  }
}
