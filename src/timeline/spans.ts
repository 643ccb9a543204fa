// Set operations on stretches of time. Inputs may be unsorted and may overlap; outputs are sorted and disjoint.

import { groupByKey } from '../groups.ts';
import type { Span, Turn } from './types.ts';

export const roundTime = (seconds: number): number => Math.round(seconds * 1000) / 1000;

export const lengthOf = (span: Span): number => span.end - span.start;

/** The sum of the lengths. Time that is covered twice counts twice. */
export const totalSeconds = (spans: readonly Span[]): number => spans.reduce((sum, span) => sum + lengthOf(span), 0);

export const latestEnd = (spans: readonly Span[]): number =>
  spans.reduce((latest, { end }) => Math.max(latest, end), 0);

export const byTime = (a: Span, b: Span): number => a.start - b.start || a.end - b.end;

/** The time that any of the spans covers, with gaps of up to `gap` seconds closed. */
export function union(spans: readonly Span[], gap = 0): Span[] {
  const merged: { start: number; end: number }[] = [];
  for (const { start, end } of spans.filter((span) => span.end > span.start).sort(byTime)) {
    const last = merged.at(-1);
    if (last && start <= last.end + gap) last.end = Math.max(last.end, end);
    else merged.push({ start, end });
  }
  return merged;
}

/** The time that at least `count` of the tracks cover. */
export function coveredBy(tracks: readonly (readonly Span[])[], count: number): Span[] {
  const edges = tracks
    .flatMap((track) => union(track))
    .flatMap(({ start, end }) => [
      { time: start, change: 1 },
      { time: end, change: -1 },
    ])
    .sort((a, b) => a.time - b.time);
  const covered: Span[] = [];
  let depth = 0;
  edges.forEach(({ time, change }, index) => {
    if (depth >= count) covered.push({ start: edges[index - 1].time, end: time });
    depth += change;
  });
  return union(covered);
}

/** The time that both `a` and `b` cover. */
export const intersect = (a: readonly Span[], b: readonly Span[]): Span[] => coveredBy([a, b], 2);

/** The time that `spans` cover and `removed` do not. */
export function subtract(spans: readonly Span[], removed: readonly Span[]): Span[] {
  const holes = union(removed);
  const between = [...holes, undefined].map((hole, index) => ({
    start: holes[index - 1]?.end ?? -Infinity,
    end: hole?.start ?? Infinity,
  }));
  return intersect(spans, between);
}

/** Each span made `seconds` longer at both ends, and kept inside a recording of `duration` seconds. */
export const widen = (spans: readonly Span[], seconds: number, duration = Infinity): Span[] =>
  union(
    spans.map(({ start, end }) => ({ start: Math.max(0, start - seconds), end: Math.min(duration, end + seconds) })),
  );

/** Of sorted, disjoint spans, those that reach into `span`, and perhaps the one after. It takes logarithmic time. */
export const spansNear = (spans: readonly Span[], { start, end }: Span): Span[] =>
  spans.slice(firstEndingAfter(spans, start), firstEndingAfter(spans, end) + 1);

function firstEndingAfter(spans: readonly Span[], time: number): number {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (spans[middle].end > time) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The seconds that the spans cover in each of `count` equal parts of a recording. */
export function secondsByPart(spans: readonly Span[], duration: number, count: number): number[] {
  const seconds = new Array<number>(count).fill(0);
  const length = duration / count;
  for (const { start, end } of spans) {
    for (let part = Math.floor(start / length); part < count && part * length < end; part++) {
      seconds[part] += Math.max(0, Math.min(end, (part + 1) * length) - Math.max(start, part * length));
    }
  }
  return seconds;
}

/** When each person speaks, in order of first mention. */
export function spansBySpeaker(turns: readonly Turn[]): Map<string, Span[]> {
  const tracks = groupByKey(turns.map((turn) => [turn.speaker, turn]));
  return new Map([...tracks].map(([speaker, spans]) => [speaker, union(spans)]));
}

/** The time in which two or more different people speak. One person's own overlapping turns do not count. */
export const overlapOfTurns = (turns: readonly Turn[]): Span[] => coveredBy([...spansBySpeaker(turns).values()], 2);

/** Everybody's spans as turns, in order of time. */
export const turnsOf = (tracks: ReadonlyMap<string, readonly Span[]>): Turn[] =>
  [...tracks].flatMap(([speaker, spans]) => spans.map(({ start, end }) => ({ start, end, speaker }))).sort(byTime);
