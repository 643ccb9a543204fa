import { groupByKey } from '../groups.ts';
import { coveredBy, union } from './spans.ts';
import type { Span, Turn } from './types.ts';

/** When each person speaks, in order of first mention. */
export function spansBySpeaker(turns: readonly Turn[]): Map<string, Span[]> {
  const tracks = groupByKey(turns.map((turn) => [turn.speaker, turn]));
  return new Map([...tracks].map(([speaker, spans]) => [speaker, union(spans)]));
}

/** The time in which two or more different people speak. One person's own overlapping turns do not count. */
export const overlapOfTurns = (turns: readonly Turn[]): Span[] => coveredBy([...spansBySpeaker(turns).values()], 2);
