import { max, quantileSorted, range, sum } from 'd3-array';
import type { ConfidenceInterval } from '../evaluation/bootstrap.ts';
import { lengthOf, secondsByPart } from '../timeline/spans.ts';
import type { OverlapResult } from '../timeline/types.ts';
import { type Amounts, intervalAround, pooledShare, shareMargin } from './interval.ts';

const COURSE_PARTS = 40;
const LENGTH_QUANTILES = [0.1, 0.25, 0.5, 0.75, 0.9];
/** A part should be much longer than an overlap, or neighbours would not be independent. */
const MIN_PART_SECONDS = 10;
const MAX_PARTS = 20;

/** How much overlap one recording has, or several pooled by time. */
export interface Rates extends Amounts {
  /** Overlap over speech time, which is also perMinute · meanLength / 60. */
  readonly share: number;
  readonly overlaps: number;
  /** Overlaps a minute of speech. */
  readonly perMinute: number;
  /** Seconds. Absent without overlaps. */
  readonly meanLength?: number;
}

export interface Figures extends Rates {
  readonly recordings: number;
  readonly duration: number;
  /** The 10th, 25th, 50th, 75th and 90th percentile of the overlaps' lengths. Absent without overlaps. */
  readonly lengths?: readonly number[];
  /** The share in each of COURSE_PARTS equal parts of the time from start to end. */
  readonly course: readonly number[];
}

export function ratesOf(results: readonly OverlapResult[]): Rates {
  const speechSeconds = sum(results, (result) => result.speechSeconds);
  const overlapSeconds = sum(results, (result) => result.overlapSeconds);
  const overlaps = sum(results, (result) => result.segments.length);
  return {
    speechSeconds,
    overlapSeconds,
    share: pooledShare(results),
    overlaps,
    perMinute: speechSeconds > 0 ? (60 * overlaps) / speechSeconds : 0,
    meanLength: overlaps > 0 ? overlapSeconds / overlaps : undefined,
  };
}

export function figuresOf(results: readonly OverlapResult[]): Figures {
  const lengths = overlapLengths(results).sort((a, b) => a - b);
  const courses = results.map((result) => partsOf(result, COURSE_PARTS));
  return {
    ...ratesOf(results),
    recordings: results.length,
    duration: sum(results, (result) => result.duration),
    lengths: lengths.length > 0 ? LENGTH_QUANTILES.map((share) => quantileSorted(lengths, share) ?? 0) : undefined,
    course: range(COURSE_PARTS).map((part) => pooledShare(courses.map((course) => course[part]))),
  };
}

export const overlapLengths = (results: readonly OverlapResult[]): number[] =>
  results.flatMap((result) => result.segments.map(lengthOf));

/**
 * The 95% interval of the pooled share. It is the wider of two, from how the recordings differ and from how their
 * parts do, so that one recording has an interval and two that agree by chance do not get a narrow one.
 */
export function shareInterval(results: readonly OverlapResult[]): ConfidenceInterval {
  const partCount = (duration: number) => Math.min(MAX_PARTS, Math.max(2, Math.floor(duration / MIN_PART_SECONDS)));
  const parts = results.flatMap((result) => partsOf(result, partCount(result.duration)));
  return intervalAround(pooledShare(results), max([shareMargin(results), shareMargin(parts)], (margin) => margin) ?? 1);
}

function partsOf({ duration, speech, speechSeconds, segments }: OverlapResult, count: number): Amounts[] {
  const spoken = secondsByPart(speech, duration, count);
  return secondsByPart(segments, duration, count).map((overlapSeconds, part) => ({
    // JSON from elsewhere may give only the total, which is then spread evenly.
    speechSeconds: Math.max(overlapSeconds, speech.length > 0 ? spoken[part] : speechSeconds / count),
    overlapSeconds,
  }));
}
