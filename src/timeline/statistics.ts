import { lengthOf, roundTime, subtract } from './spans.ts';
import type { OverlapResult, OverlapSegment, Span, TalkOver } from './types.ts';

/** Where exactly one person speaks. */
export const singleSpeakerSpans = ({ speech, segments }: Pick<OverlapResult, 'speech' | 'segments'>): Span[] =>
  subtract(speech, segments);

/** Who came in on whom, longest first. Everybody who joins an overlap is counted against the one who had the floor. */
export function talkOver(segments: readonly OverlapSegment[]): TalkOver[] {
  const pairs = new Map<string, TalkOver>();
  for (const segment of segments) {
    const [over, ...joiners] = segment.speakers ?? [];
    for (const speaker of joiners) {
      const key = JSON.stringify([speaker, over]);
      const { count = 0, seconds = 0 } = pairs.get(key) ?? {};
      pairs.set(key, { speaker, over, count: count + 1, seconds: roundTime(seconds + lengthOf(segment)) });
    }
  }
  return [...pairs.values()].sort((a, b) => b.seconds - a.seconds);
}
