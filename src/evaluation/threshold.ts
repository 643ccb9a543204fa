// Finds the threshold that suits some labels, and tells how well such a fit carries over to other recordings.

import { DEFAULT_MIN_DURATION, DEFAULT_MIN_GAP } from '../defaults.ts';
import { labelFrames, spanOf } from '../timeline/frames.ts';
import { findRuns } from '../timeline/segmenter.ts';
import { intersect, totalSeconds } from '../timeline/spans.ts';
import type { Span } from '../timeline/types.ts';
import { type FrameScores, type Hypothesis, type Reference, ratio, scoredTimeOf } from './metrics.ts';

const THRESHOLDS = Array.from({ length: 99 }, (_, index) => (index + 1) / 100);

/** With fewer recordings that hold overlap, a fit to all but one says nothing. */
export const MIN_HELD_OUT_RECORDINGS = 3;

/** What a threshold gives. */
export interface ThresholdFigures {
  precision: number;
  recall: number;
  f1: number;
  /** The overlap that is flagged over the overlap in the labels. */
  amount: number;
}

/** How far figures are from each goal. A model's own threshold has the first, and its presets the last two. */
const GOALS = {
  amount: ({ amount }) => Math.abs(amount - 1),
  f1: ({ f1 }) => 1 - f1,
  precision: ({ precision }) => Math.abs(precision - 0.88),
  recall: ({ recall }) => Math.abs(recall - 0.8),
} satisfies Record<string, (figures: ThresholdFigures) => number>;

export type ThresholdGoal = keyof typeof GOALS;

/** The threshold that comes nearest to a goal, and what it gives on the recordings that it was fitted to. */
export interface FittedThreshold extends ThresholdFigures {
  threshold: number;
  /** Pooled over the recordings, each at the threshold that was fitted to all the others. */
  heldOut?: ThresholdFigures;
}

interface Seconds {
  reference: number;
  detected: number;
  hit: number;
}

/** Tries the thresholds from 0.01 to 0.99 on any number of recordings. */
export class ThresholdSearch {
  /** For each recording, the seconds at each threshold. */
  readonly #recordings: Seconds[][] = [];

  add(
    reference: Reference,
    heard: Pick<Hypothesis, 'start' | 'duration'>,
    segmentsAt: (threshold: number) => readonly Span[],
  ): this {
    const scored = scoredTimeOf(reference, heard);
    const overlap = intersect(reference.overlap, scored);
    const secondsOf = (segments: readonly Span[]) => ({
      reference: totalSeconds(overlap),
      detected: totalSeconds(intersect(segments, scored)),
      hit: totalSeconds(intersect(segments, overlap)),
    });
    this.#recordings.push(THRESHOLDS.map((threshold) => secondsOf(segmentsAt(threshold))));
    return this;
  }

  /** Undefined where the labels hold no overlap. */
  fit(): Record<ThresholdGoal, FittedThreshold> | undefined {
    const withOverlap = this.#recordings.filter(([{ reference }]) => reference > 0).length;
    if (withOverlap === 0) return undefined;
    const pooled = THRESHOLDS.map((_, index) => sumOf(this.#recordings.map((own) => own[index])));
    const fitTo = (goal: ThresholdGoal): FittedThreshold => {
      const best = nearestTo(goal, pooled);
      const heldOut = this.#recordings.map(
        (own) =>
          own[
            nearestTo(
              goal,
              pooled.map((all, index) => plus(all, own[index], -1)),
            )
          ],
      );
      return {
        threshold: THRESHOLDS[best],
        ...figuresOf(pooled[best]),
        ...(withOverlap >= MIN_HELD_OUT_RECORDINGS && { heldOut: figuresOf(sumOf(heldOut)) }),
      };
    };
    return { amount: fitTo('amount'), f1: fitTo('f1'), precision: fitTo('precision'), recall: fitTo('recall') };
  }
}

/** Of thresholds that do equally well, the middle one is the furthest from doing worse. */
function nearestTo(goal: ThresholdGoal, outcomes: readonly Seconds[]): number {
  const distances = outcomes
    .map((seconds) => GOALS[goal](figuresOf(seconds)))
    .map((value) => (Number.isNaN(value) ? Infinity : value));
  const least = Math.min(...distances);
  const best = distances.flatMap((distance, index) => (distance <= least + 1e-9 ? index : []));
  return best[best.length >> 1];
}

const plus = (a: Seconds, b: Seconds, sign = 1): Seconds => ({
  reference: a.reference + sign * b.reference,
  detected: a.detected + sign * b.detected,
  hit: a.hit + sign * b.hit,
});

const sumOf = (all: readonly Seconds[]): Seconds => all.reduce((sum, seconds) => plus(sum, seconds));

const figuresOf = ({ reference, detected, hit }: Seconds): ThresholdFigures => ({
  precision: ratio(hit, detected),
  recall: ratio(hit, reference),
  f1: ratio(2 * hit, reference + detected),
  amount: ratio(detected, reference),
});

/** The segments that a result with frame scores would have at any other threshold. */
export function rethreshold(
  { scores, speech, duration }: { scores: FrameScores; speech: readonly Span[]; duration: number },
  { minDuration = DEFAULT_MIN_DURATION, minGap = DEFAULT_MIN_GAP } = {},
): (threshold: number) => Span[] {
  const { step, values } = scores;
  const frames = {
    overlap: Float32Array.from(values),
    speech: Float32Array.from(labelFrames(speech, step, values.length)),
  };
  return (threshold) =>
    findRuns(frames, step, { threshold, minDuration, minGap }).map((run) => spanOf(run, step, duration));
}
