import { DEFAULT_MAX_PAUSE, DEFAULT_MIN_LENGTH, DEFAULT_PADDING } from '../defaults.ts';
import { UsageError } from '../errors.ts';
import { lengthOf, roundTime, subtract, union, widen } from './spans.ts';
import type { OverlapResult, Span } from './types.ts';

/** All in seconds. */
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

/** The stretches of speech that are clear of overlap, sorted and disjoint. */
export function usableSpans(
  { speech, segments, duration }: Pick<OverlapResult, 'speech' | 'segments' | 'duration'>,
  { padding = DEFAULT_PADDING, minLength = DEFAULT_MIN_LENGTH, maxPause = DEFAULT_MAX_PAUSE }: CutOptions = {},
): (Span & { readonly speaker?: string })[] {
  for (const [name, seconds] of Object.entries({ padding, minLength, maxPause })) {
    if (!(seconds >= 0)) throw new UsageError(`${name} must be a number of seconds, 0 or more, not ${seconds}`);
  }
  const spoiled = rounded(widen(segments, padding));
  const clean = subtract(speech, spoiled);
  const padded = subtract(rounded(widen(union(clean, maxPause), padding, duration)), spoiled);

  // Padding and pauses can leave a piece between two overlaps in which nobody speaks.
  let next = 0;
  return padded.filter((span) => {
    while (clean[next]?.end <= span.start) next++;
    return clean[next]?.start < span.end && roundTime(lengthOf(span)) >= minLength;
  });
}

const rounded = (spans: readonly Span[]): Span[] =>
  spans.map(({ start, end }) => ({ start: roundTime(start), end: roundTime(end) }));
