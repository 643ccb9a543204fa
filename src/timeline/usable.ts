import { DEFAULT_MAX_PAUSE, DEFAULT_MIN_LENGTH, DEFAULT_PADDING } from '../defaults.ts';
import { UsageError } from '../errors.ts';
import { byTime, intersect, lengthOf, roundTime, spansBySpeaker, spansNear, subtract, union, widen } from './spans.ts';
import type { OverlapResult, Span } from './types.ts';

/** What is kept of a recording. All in seconds. */
export interface CutOptions {
  /** Removed on each side of an overlap, and kept on each side of speech. */
  padding?: number;
  /** Shorter clips are dropped. */
  minLength?: number;
  /** Pauses up to this long stay inside a clip. */
  maxPause?: number;
  /** Longer clips are split, at pauses where there are any. */
  maxLength?: number;
}

/** A stretch of speech that is clear of overlap. */
export interface UsableSpan extends Span {
  /** The one person who speaks in it, where people are known. */
  readonly speaker?: string;
}

/** A change of speaker is found to about this many seconds, so as much goes on each side of it. */
const CHANGE_SECONDS = 0.2;

/** The stretches of speech that are clear of overlap, sorted and disjoint. Where people are known, each holds one. */
export function usableSpans(
  result: Pick<OverlapResult, 'speech' | 'segments' | 'duration' | 'turns' | 'doubts'>,
  options: CutOptions = {},
): UsableSpan[] {
  const { speech, segments, duration, turns, doubts = [] } = result;
  const {
    padding = DEFAULT_PADDING,
    minLength = DEFAULT_MIN_LENGTH,
    maxPause = DEFAULT_MAX_PAUSE,
    maxLength = Infinity,
  } = options;
  for (const [name, seconds] of Object.entries({ padding, minLength, maxPause, maxLength })) {
    if (!(seconds >= 0)) throw new UsageError(`${name} must be a number of seconds, 0 or more, not ${seconds}`);
  }
  if (maxLength < Math.max(minLength, 0.1))
    throw new UsageError('the longest clip must not be shorter than the shortest');

  const spansOf = (spoken: readonly Span[], others: readonly Span[]) => {
    const spoiled = rounded([
      ...widen([...segments, ...doubts], padding),
      ...widen(others, Math.max(padding, CHANGE_SECONDS)),
    ]);
    const clean = subtract(spoken, spoiled);
    const padded = subtract(rounded(widen(union(clean, maxPause), padding, duration)), spoiled);
    // Padding and pauses can leave a piece between two overlaps in which nobody speaks.
    return padded
      .flatMap((span) => split(span, clean, padding, maxLength))
      .filter((span) => spansNear(clean, span)[0]?.start < span.end && roundTime(lengthOf(span)) >= minLength);
  };
  if (!turns?.length) return spansOf(speech, []);
  const spans = [...spansBySpeaker(turns)].flatMap(([speaker, own]) => {
    const others = turns.filter((turn) => turn.speaker !== speaker);
    return spansOf(intersect(own, speech), others).map((span) => ({ ...span, speaker }));
  });
  return spans.sort(byTime);
}

/** Splits at the longest pause that leaves no crumb. Failing that, at any pause, and then in even parts. */
function split(span: Span, speech: readonly Span[], padding: number, maxLength: number): Span[] {
  const parts: Span[] = [];
  let { start } = span;
  while (roundTime(span.end - start) > maxLength) {
    const reach = { start, end: start + maxLength };
    const near = spansNear(speech, reach);
    const pauses = near
      .slice(1)
      .map((next, index) => ({ start: near[index].end, end: next.start }))
      .filter((pause) => pause.start <= reach.end && pause.end < span.end);
    const isCentral = (pause: Span) => Math.min(pause.start - start, span.end - pause.end) >= maxLength / 4;
    const [pause] = pauses.sort((a, b) => Number(isCentral(b)) - Number(isCentral(a)) || lengthOf(b) - lengthOf(a));
    const even = start + (span.end - start) / Math.ceil((span.end - start) / maxLength);
    const margin = pause ? Math.min(padding, lengthOf(pause) / 2) : 0;
    parts.push({ start, end: roundTime(Math.min((pause?.start ?? even) + margin, reach.end)) });
    start = roundTime((pause?.end ?? even) - margin);
  }
  return [...parts, { start, end: span.end }];
}

const rounded = (spans: readonly Span[]): Span[] =>
  spans.map(({ start, end }) => ({ start: roundTime(start), end: roundTime(end) }));
