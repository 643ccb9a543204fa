import { mean } from '../../dsp/arrays.ts';
import { sigmoid } from '../../dsp/scales.ts';

/** Places a feature on the scale that the methods share: from 0 to 1, with overlap from 0.5 up. */
export interface Calibration {
  /** The feature's value at the threshold. */
  readonly centre: number;
  /** Its standard deviation over one talker's windows; negative for a feature that falls in overlap. */
  readonly spread: number;
}

export const THRESHOLD = 0.5;

/** A normal variable lies this many deviations above its mean one time in 100, in 10 and in 3. */
const [ONE_IN_100, ONE_IN_10, ONE_IN_3] = [2.3263, 1.2816, 0.4307];

const thresholdAt = (deviations: number): number => Number(sigmoid(deviations - ONE_IN_10).toFixed(2));

export const PRESETS = { precision: thresholdAt(ONE_IN_100), recall: thresholdAt(ONE_IN_3) };

/**
 * Sets the threshold on the side where the overlapped windows lie, so that a tenth of one talker's windows pass it.
 * Where the two kinds lie far apart, it goes halfway between them.
 */
export function calibrate(single: readonly number[], overlapped: readonly number[]): Calibration {
  const typical = mean(single);
  const deviation = Math.sqrt(mean(single.map((value) => (value - typical) ** 2))) || Number.EPSILON;
  // Pauses count as 0 in a feature that rises, and one talker has more of them. So only a clear fall outweighs that.
  const spread = mean(overlapped) < typical - deviation / 2 ? -deviation : deviation;
  const furthestFirst = (a: number, b: number) => (b - a) * spread;
  const tenth = single.toSorted(furthestFirst)[Math.floor(single.length / 10)];
  const halfway = (typical + mean(overlapped)) / 2;
  return { centre: [tenth, halfway].sort(furthestFirst)[0], spread };
}
