import { lengthOf } from '../timeline/spans.ts';
import type { OverlapResult, OverlapSegment, Span } from '../timeline/types.ts';

export const MOMENT_SECONDS = 8;
const MAX_MOMENTS = 12;
/** So that one loud recording does not fill the list. */
const MIN_PER_RECORDING = 2;
/** Seconds before the first overlap, to hear who had the floor. */
const LEAD_IN = 1;

/** A few seconds with much overlap. */
export interface Moment extends Span {
  readonly result: OverlapResult;
  /** Cut to the moment. */
  readonly segments: readonly OverlapSegment[];
  readonly overlapSeconds: number;
}

/** The moments with the most overlap, the most heated first. No two share any time. */
export function heatedMoments(results: readonly OverlapResult[]): Moment[] {
  const each = Math.max(MIN_PER_RECORDING, Math.ceil(MAX_MOMENTS / results.length));
  const best: Moment[] = [];
  for (const result of results) {
    best.push(...momentsOf(result, each));
    best.sort(byHeat).splice(MAX_MOMENTS);
  }
  return best;
}

const byHeat = (a: Moment, b: Moment): number => b.overlapSeconds - a.overlapSeconds;

function momentsOf(result: OverlapResult, count: number): Moment[] {
  const chosen: Moment[] = [];
  for (const moment of result.segments.map((_, index) => momentFrom(result, index)).sort(byHeat)) {
    if (chosen.every(({ start, end }) => end <= moment.start || start >= moment.end)) chosen.push(moment);
    if (chosen.length === count) break;
  }
  return chosen;
}

function momentFrom(result: OverlapResult, index: number): Moment {
  const all = result.segments;
  const start = Math.max(result.start ?? 0, Math.min(all[index].start - LEAD_IN, result.duration - MOMENT_SECONDS));
  const end = Math.min(result.duration, start + MOMENT_SECONDS);
  let first = index;
  while (first > 0 && all[first - 1].end > start) first--;
  const segments: OverlapSegment[] = [];
  let overlapSeconds = 0;
  for (let next = first; next < all.length && all[next].start < end; next++) {
    const cut = { ...all[next], start: Math.max(start, all[next].start), end: Math.min(end, all[next].end) };
    segments.push(cut);
    overlapSeconds += lengthOf(cut);
  }
  return { result, start, end, segments, overlapSeconds };
}
