// Who came in on whom.
import { intersect, lengthOf, roundTime, spansBySpeaker, spansNear, totalSeconds } from './spans.ts';
import type { OverlapSegment, Span, TalkOver, Turn } from './types.ts';

/** Longest first. `turns` tell who met whom in a segment with three speakers or more. */
export function talkOver(segments: readonly OverlapSegment[], turns: readonly Turn[] = []): TalkOver[] {
  const tracks = spansBySpeaker(turns);
  return poolTalkOver(segments.flatMap((segment) => entriesInto(segment, tracks)));
}

/** Adds up equal pairs, such as those of many calls. Longest first. */
export function poolTalkOver(entries: readonly TalkOver[]): TalkOver[] {
  const pairs = new Map<string, TalkOver>();
  for (const entry of entries) {
    const { speaker, over } = entry;
    const key = JSON.stringify([speaker, over]);
    const { count = 0, seconds = 0 } = pairs.get(key) ?? {};
    pairs.set(key, { speaker, over, count: count + entry.count, seconds: roundTime(seconds + entry.seconds) });
  }
  return [...pairs.values()].sort((a, b) => b.seconds - a.seconds);
}

/**
 * Each joiner came in on the earliest speaker who was still speaking. The joiners share the segment's length by
 * the time that they spent over that person, so that talk-over adds up to the overlap.
 */
function entriesInto(segment: OverlapSegment, tracks: ReadonlyMap<string, Span[]>): TalkOver[] {
  const { speakers = [] } = segment;
  const spoken = speakers.map((name) =>
    speakers.length > 2 ? intersect(spansNear(tracks.get(name) ?? [], segment), [segment]) : [],
  );
  const entries = speakers.slice(1).map((speaker, previous) => {
    const own = spoken[previous + 1];
    const together = spoken.slice(0, previous + 1).map((earlier) => intersect(earlier, own));
    const met = together.findIndex((spans) => spans.length > 0);
    return { speaker, over: speakers[met < 0 ? previous : met], weight: totalSeconds(together[met] ?? []) };
  });
  const total = entries.reduce((sum, { weight }) => sum + weight, 0);
  return entries
    .filter(({ weight }) => weight > 0 || total === 0)
    .map(({ speaker, over, weight }) => ({
      speaker,
      over,
      count: 1,
      seconds: lengthOf(segment) * (total > 0 ? weight / total : 1 / entries.length),
    }));
}
