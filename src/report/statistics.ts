import { quantileSorted, sum } from 'd3-array';
import type { ConfidenceInterval } from '../evaluation/bootstrap.ts';
import { lengthOf, secondsByPart } from '../timeline/spans.ts';
import { shareOf } from '../timeline/statistics.ts';
import type { OverlapResult, Span } from '../timeline/types.ts';
import { Ratio, widest } from './interval.ts';

const COURSE_PARTS = 40;
const LENGTH_QUANTILES = [0.1, 0.25, 0.5, 0.75, 0.9];
/** A part should be much longer than an overlap, or neighbours would not be independent. */
const MIN_PART_SECONDS = 10;
const MAX_PARTS = 20;

/** How much overlap one recording has, or several pooled by time. */
export interface Rates {
  /** Seconds that were listened to. */
  readonly duration: number;
  readonly speechSeconds: number;
  readonly overlapSeconds: number;
  /** Overlap over speech time, which is also perMinute · meanLength / 60. */
  readonly share: number;
  readonly overlaps: number;
  /** Overlaps per minute of speech. */
  readonly perMinute: number;
  /** Seconds. Absent without overlaps. */
  readonly meanLength?: number;
}

const heardSeconds = ({ start = 0, duration }: OverlapResult): number => duration - start;

export function ratesOf(results: readonly OverlapResult[]): Rates {
  const speechSeconds = sum(results, (result) => result.speechSeconds);
  const overlapSeconds = sum(results, (result) => result.overlapSeconds);
  const overlaps = sum(results, (result) => result.segments.length);
  return {
    duration: sum(results, heardSeconds),
    speechSeconds,
    overlapSeconds,
    share: shareOf(overlapSeconds, speechSeconds),
    overlaps,
    perMinute: speechSeconds > 0 ? (60 * overlaps) / speechSeconds : 0,
    meanLength: overlaps > 0 ? overlapSeconds / overlaps : undefined,
  };
}

export const overlapLengths = (results: readonly OverlapResult[]): number[] =>
  results.flatMap((result) => result.segments.map(lengthOf));

/** The 10th, 25th, 50th, 75th and 90th percentile of the overlaps' lengths. Undefined without overlaps. */
export function lengthQuantiles(results: readonly OverlapResult[]): number[] | undefined {
  const lengths = overlapLengths(results).sort((a, b) => a - b);
  return lengths.length > 0 ? LENGTH_QUANTILES.map((share) => quantileSorted(lengths, share) ?? 0) : undefined;
}

/** The share of overlap in each of COURSE_PARTS equal parts of the time from start to end. */
export function courseOf(results: readonly OverlapResult[]): number[] {
  const parts = Array.from({ length: COURSE_PARTS }, () => new Ratio());
  for (const result of results) addParts(result, COURSE_PARTS, (part) => parts[part]);
  return parts.map(({ value }) => value);
}

/**
 * The 95% interval of the pooled share. It is the wider of two, from how the recordings differ and from how their
 * parts do, so that one recording has an interval and two that agree by chance do not get a narrow one.
 */
export function shareInterval(results: readonly OverlapResult[]): ConfidenceInterval {
  const [wholes, parts] = [new Ratio(), new Ratio()];
  for (const result of results) {
    wholes.add(result.overlapSeconds, result.speechSeconds);
    addParts(
      result,
      Math.min(MAX_PARTS, Math.max(2, Math.floor(heardSeconds(result) / MIN_PART_SECONDS))),
      () => parts,
    );
  }
  const { low, high } = widest(wholes.interval, parts.interval);
  return { low, high: Math.min(1, high) };
}

/** Adds the overlap and the speech in each of `count` equal parts of a recording to that part's ratio. */
function addParts(result: OverlapResult, count: number, ratioOf: (part: number) => Ratio): void {
  const { start: from, speech, speechSeconds, segments } = result;
  const secondsIn = (spans: readonly Span[]) => {
    const shifted = from ? spans.map(({ start, end }) => ({ start: start - from, end: end - from })) : spans;
    return secondsByPart(shifted, heardSeconds(result), count);
  };
  const spoken = secondsIn(speech);
  secondsIn(segments).forEach((overlap, part) => {
    // JSON from elsewhere may give only the total, which is then spread evenly.
    ratioOf(part).add(overlap, Math.max(overlap, speech.length > 0 ? spoken[part] : speechSeconds / count));
  });
}
