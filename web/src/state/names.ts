// The names that a user gives to the people in a result.
import { intersect, spansBySpeaker, totalSeconds } from '../../../src/timeline/spans.ts';
import type { OverlapResult, Turn } from '../../../src/timeline/types.ts';

/** The user's name for each of a result's own. Two people with one name are merged. */
export type Names = ReadonlyMap<string, string>;

/** In the order in which they first speak. */
export const speakersIn = ({ turns = [], segments }: OverlapResult): string[] => [
  ...new Set([...turns.map(({ speaker }) => speaker), ...segments.flatMap(({ speakers = [] }) => speakers)]),
];

/**
 * Takes names over to another search for the speakers, which may number them differently. A name goes to the person
 * who shares more than half of the talk of its bearer, and of their own.
 */
export function carryNames(names: Names, from: readonly Turn[], to: readonly Turn[]): Names {
  const [before, after] = [spansBySpeaker(from), spansBySpeaker(to)];
  const carried = new Map<string, string>();
  for (const [earlier, name] of names) {
    // A number from the first search means somebody else in the second.
    if (before.has(name)) continue;
    const spans = before.get(earlier) ?? [];
    for (const [speaker, own] of after) {
      const shared = totalSeconds(intersect(spans, own));
      if (2 * shared > Math.max(totalSeconds(spans), totalSeconds(own))) carried.set(speaker, name);
    }
  }
  return carried;
}
