// Ratios that are pooled over recordings, and their 95% intervals.
import { max, min } from 'd3-array';
import type { ConfidenceInterval } from '../evaluation/bootstrap.ts';

const NORMAL_QUANTILE = 1.96;

/** A figure with its 95% interval. */
export interface Estimate extends ConfidenceInterval {
  readonly value: number;
}

/** Σy / Σx over parts. It keeps only sums, so any number of parts takes the same memory. */
export class Ratio {
  /** Σy */
  top = 0;
  /** Σx */
  bottom = 0;
  #parts = 0;
  #xx = 0;
  #xy = 0;
  #yy = 0;

  add(y: number, x: number): void {
    this.top += y;
    this.bottom += x;
    if (x > 0) this.#parts++;
    this.#xx += x * x;
    this.#xy += x * y;
    this.#yy += y * y;
  }

  get value(): number {
    return this.bottom > 0 ? this.top / this.bottom : 0;
  }

  /**
   * Student's t times the standard error of a ratio estimator, on each side. Groups often hold three recordings, where
   * a percentile bootstrap would miss the truth one time in four. Undefined with fewer than two parts.
   */
  get interval(): ConfidenceInterval | undefined {
    const [count, value] = [this.#parts, this.value];
    if (count < 2) return undefined;
    // Σ(y − value · x)²
    const squares = Math.max(0, this.#yy - 2 * value * this.#xy + value ** 2 * this.#xx);
    const margin = (studentQuantile(count - 1) * Math.sqrt((squares * count) / (count - 1))) / this.bottom;
    return { low: Math.max(0, value - margin), high: value + margin };
  }
}

/** Covers all the intervals that are known, and everything if none is. */
export const widest = (...intervals: (ConfidenceInterval | undefined)[]): ConfidenceInterval => ({
  low: min(intervals, (interval) => interval?.low) ?? 0,
  high: max(intervals, (interval) => interval?.high) ?? Infinity,
});

/** For a ratio of counts to time. Chance alone moves a count, however well the recordings agree. */
export function rateOf({ top: count, bottom: time, value, interval }: Ratio): Estimate {
  // Byar's approximation of the Poisson limits.
  const limit = (k: number, side: number) =>
    (k * (1 - 1 / (9 * k) + (side * NORMAL_QUANTILE) / (3 * Math.sqrt(k))) ** 3) / time;
  const byChance = time > 0 ? { low: count > 0 ? limit(count, -1) : 0, high: limit(count + 1, 1) } : undefined;
  return { value, ...widest(byChance, interval) };
}

/** No conclusion is drawn from intervals that overlap. */
export const isClearlyAbove = (a: ConfidenceInterval, b: ConfidenceInterval): boolean => a.low > b.high;

const FEW_DEGREES = [12.706, 4.303, 3.182, 2.776, 2.571];

/** The 97.5% point of Student's t. Past the table, its Cornish–Fisher series is right to 0.002. */
function studentQuantile(degrees: number): number {
  return FEW_DEGREES[degrees - 1] ?? NORMAL_QUANTILE + 2.372 / degrees + 2.822 / degrees ** 2 + 2.556 / degrees ** 3;
}
