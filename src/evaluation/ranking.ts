// Metrics of raw scores, over every threshold.

/** Scores are counted in bins that keep 15 bits of a float's mantissa, so that memory does not grow with the audio. */
const DROPPED_BITS = 8;

const float = new Float32Array(1);
const bits = new Int32Array(float.buffer);

/** Maps a float's bits to an integer of the same order, and back. */
const flipNegative = (value: number): number => (value < 0 ? value ^ 0x7fffffff : value);

function binOf(score: number): number {
  float[0] = Number.isNaN(score) ? -Infinity : score + 0;
  return flipNegative(bits[0]) >> DROPPED_BITS;
}

function lowestScoreOf(bin: number): number {
  bits[0] = flipNegative(bin << DROPPED_BITS);
  return Number.isNaN(float[0]) ? -Infinity : float[0];
}

/** What flagging every score from `threshold` up gives. Recall against false positives is the ROC or DET curve. */
export interface OperatingPoint {
  threshold: number;
  precision: number;
  recall: number;
  f1: number;
  /** The share of the cases without overlap that is flagged. */
  falsePositiveRate: number;
}

/** Counts the scores of frames or trials, with and without overlap. Tallies of several recordings add up exactly. */
export class ScoreTally {
  readonly #positives = new Map<number, number>();
  readonly #negatives = new Map<number, number>();

  add(score: number, overlapped: boolean): void {
    increase(overlapped ? this.#positives : this.#negatives, binOf(score), 1);
  }

  merge(other: ScoreTally): void {
    for (const [bin, count] of other.#positives) increase(this.#positives, bin, count);
    for (const [bin, count] of other.#negatives) increase(this.#negatives, bin, count);
  }

  /** From the highest threshold down. */
  curve(): OperatingPoint[] {
    const [positives, negatives] = [totalOf(this.#positives), totalOf(this.#negatives)];
    const bins = Int32Array.from(new Set([...this.#positives.keys(), ...this.#negatives.keys()]));
    let hits = 0;
    let falseAlarms = 0;
    return Array.from(bins.sort().reverse(), (bin) => {
      hits += this.#positives.get(bin) ?? 0;
      falseAlarms += this.#negatives.get(bin) ?? 0;
      return {
        threshold: lowestScoreOf(bin),
        precision: hits / (hits + falseAlarms),
        recall: hits / positives,
        f1: (2 * hits) / (hits + falseAlarms + positives),
        falsePositiveRate: falseAlarms / negatives,
      };
    });
  }
}

function increase(counts: Map<number, number>, bin: number, count: number): void {
  counts.set(bin, (counts.get(bin) ?? 0) + count);
}

const totalOf = (counts: Map<number, number>): number => [...counts.values()].reduce((sum, count) => sum + count, 0);

/** The curve of scores that are known to be with overlap and without. */
export function curveOf(overlapped: Iterable<number>, others: Iterable<number>): OperatingPoint[] {
  const tally = new ScoreTally();
  for (const score of overlapped) tally.add(score, true);
  for (const score of others) tally.add(score, false);
  return tally.curve();
}

/** Σ (Rₙ − Rₙ₋₁) · Pₙ, without interpolation. NaN where nothing is overlapped. */
export function averagePrecision(curve: readonly OperatingPoint[]): number {
  if (curve.length === 0) return Number.NaN;
  return curve.reduce((sum, { precision, recall }, n) => sum + (recall - (curve[n - 1]?.recall ?? 0)) * precision, 0);
}

/** The rate at which misses equal false positives, interpolated between thresholds. NaN unless both classes occur. */
export function equalErrorRate(curve: readonly OperatingPoint[]): number {
  const excessMisses = (point: { recall: number; falsePositiveRate: number }) =>
    1 - point.recall - point.falsePositiveRate;
  const crossing = curve.findIndex((point) => excessMisses(point) <= 0);
  if (crossing < 0) return Number.NaN;
  const [before, after] = [curve[crossing - 1] ?? { recall: 0, falsePositiveRate: 0 }, curve[crossing]];
  const weight = excessMisses(before) / (excessMisses(before) - excessMisses(after));
  return before.falsePositiveRate + weight * (after.falsePositiveRate - before.falsePositiveRate);
}

/** The point with the highest F1, if anything is overlapped. */
export function bestF1(curve: readonly OperatingPoint[]): OperatingPoint | undefined {
  return curve.reduce<OperatingPoint | undefined>(
    (best, point) => (point.f1 > (best?.f1 ?? 0) ? point : best),
    undefined,
  );
}
