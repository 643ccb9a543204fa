// Scores detected overlap against a reference. Seconds and counts add up across recordings, and are divided last.

import { labelFrames } from '../timeline/frames.ts';
import { intersect, lengthOf, totalSeconds } from '../timeline/spans.ts';
import type { Span } from '../timeline/types.ts';
import { averagePrecision, bestF1, equalErrorRate, type OperatingPoint, ScoreTally } from './ranking.ts';

/** The shortest overlap of each class, in seconds. */
const LENGTH_CLASSES = [0, 0.2, 0.5, 1, 2];

/** Where overlap truly is. */
export interface Reference {
  /** Where two or more different people speak. */
  overlap: readonly Span[];
  /** The time to score, as a UEM gives it. By default the whole recording. */
  scored?: readonly Span[];
}

/** What a system found. An `OverlapResult` will do. */
export interface Hypothesis {
  duration: number;
  /** Where listening began. Earlier time is not scored. */
  start?: number;
  segments: readonly Span[];
  /** Needed for AP, EER and the best F1. */
  scores?: FrameScores;
}

export interface FrameScores {
  readonly step: number;
  readonly values: ArrayLike<number>;
}

/** How well the reference's overlaps of `from` seconds up to `to` were found. */
export interface LengthRecall {
  from: number;
  to: number;
  count: number;
  seconds: number;
  /** The share of their time that was flagged. */
  recall: number;
  /** The share of them of which any part was flagged. */
  found: number;
}

/** Shares run from 0 to 1. One that has nothing to divide by is NaN. */
export interface Metrics {
  scoredSeconds: number;
  referenceSeconds: number;
  detectedSeconds: number;
  precision: number;
  recall: number;
  f1: number;
  /** Missed time over the reference's overlap time. */
  miss: number;
  /** Wrongly flagged time over the reference's overlap time, so it can pass 1. */
  falseAlarm: number;
  /** Wrongly flagged time over the time without overlap. */
  falsePositiveRate: number;
  ap: number;
  eer: number;
  bestF1: number;
  bestThreshold: number;
  recallByLength: LengthRecall[];
}

export const ratio = (part: number, whole: number): number => (whole > 0 ? part / whole : Number.NaN);

/** The time that is to be scored, and that the system listened to. */
export function scoredTimeOf(
  { scored }: Pick<Reference, 'scored'>,
  { start = 0, duration }: Pick<Hypothesis, 'start' | 'duration'>,
): Span[] {
  const heard = [{ start, end: duration }];
  return intersect(scored ?? heard, heard);
}

/** The evidence from any number of recordings. */
export class Evaluation {
  readonly #seconds = { scored: 0, detected: 0 };
  readonly #classes = LENGTH_CLASSES.map(() => ({ count: 0, found: 0, seconds: 0, hitSeconds: 0 }));
  readonly #tally = new ScoreTally();

  add(reference: Reference, hypothesis: Hypothesis): this {
    const scored = scoredTimeOf(reference, hypothesis);
    const overlap = intersect(reference.overlap, scored);
    const detected = intersect(hypothesis.segments, scored);
    this.#seconds.scored += totalSeconds(scored);
    this.#seconds.detected += totalSeconds(detected);
    this.#addOverlaps(overlap, intersect(overlap, detected));
    if (hypothesis.scores) this.#addFrames(hypothesis.scores, { overlap, scored });
    return this;
  }

  merge(other: Evaluation): this {
    addInto(this.#seconds, other.#seconds);
    for (const [index, sums] of this.#classes.entries()) addInto(sums, other.#classes[index]);
    this.#tally.merge(other.#tally);
    return this;
  }

  /** The frame scores' operating points, for a DET or precision-recall plot. */
  curve(): OperatingPoint[] {
    return this.#tally.curve();
  }

  metrics(): Metrics {
    const { scored, detected } = this.#seconds;
    const reference = this.#classes.reduce((sum, { seconds }) => sum + seconds, 0);
    const hit = this.#classes.reduce((sum, { hitSeconds }) => sum + hitSeconds, 0);
    const curve = this.curve();
    const best = bestF1(curve);
    return {
      scoredSeconds: scored,
      referenceSeconds: reference,
      detectedSeconds: detected,
      precision: ratio(hit, detected),
      recall: ratio(hit, reference),
      f1: ratio(2 * hit, reference + detected),
      miss: ratio(Math.max(0, reference - hit), reference),
      falseAlarm: ratio(Math.max(0, detected - hit), reference),
      falsePositiveRate: ratio(Math.max(0, detected - hit), scored - reference),
      ap: averagePrecision(curve),
      eer: equalErrorRate(curve),
      bestF1: best?.f1 ?? Number.NaN,
      bestThreshold: best?.threshold ?? Number.NaN,
      recallByLength: this.#classes.map(({ count, found, seconds, hitSeconds }, index) => ({
        from: LENGTH_CLASSES[index],
        to: LENGTH_CLASSES[index + 1] ?? Infinity,
        count,
        seconds,
        recall: ratio(hitSeconds, seconds),
        found: ratio(found, count),
      })),
    };
  }

  /** Both lists are sorted, and every hit lies inside one overlap. */
  #addOverlaps(overlaps: readonly Span[], hits: readonly Span[]): void {
    let next = 0;
    for (const overlap of overlaps) {
      let hitSeconds = 0;
      while (next < hits.length && hits[next].end <= overlap.end) hitSeconds += lengthOf(hits[next++]);
      const seconds = lengthOf(overlap);
      // The nanosecond keeps 0.3 − 0.1 in the class that starts at 0.2.
      const index = LENGTH_CLASSES.findLastIndex((shortest) => seconds + 1e-9 >= shortest);
      addInto(this.#classes[index], { count: 1, found: hitSeconds > 0 ? 1 : 0, seconds, hitSeconds });
    }
  }

  #addFrames({ step, values }: FrameScores, { overlap, scored }: Required<Reference>): void {
    const isOverlapped = labelFrames(overlap, step, values.length);
    const isScored = labelFrames(scored, step, values.length);
    for (let frame = 0; frame < values.length; frame++) {
      if (isScored[frame]) this.#tally.add(values[frame], isOverlapped[frame] === 1);
    }
  }
}

export function addInto<Key extends string>(sums: Record<Key, number>, more: Record<Key, number>): void {
  for (const key in sums) sums[key] += more[key];
}
