// What each person did in one recording.
import { groupByKey } from '../groups.ts';
import { byTime, overlapOfTurns, roundTime, spansBySpeaker, subtract, totalSeconds } from '../timeline/spans.ts';
import { OVERLAP_TYPES, type OverlapResult, type OverlapType, type TalkOver } from '../timeline/types.ts';
import { turnsOf } from './regions.ts';

export interface Amount {
  count: number;
  seconds: number;
}

export interface Overlaps extends Amount {
  types: Record<OverlapType, Amount>;
}

export interface Person {
  speaker: string;
  talkSeconds: number;
  /** Of everybody's talk time, so that the shares add up to 1. */
  talkShare: number;
  /** How often they got the floor: they spoke alone, and were not the last to have done so. */
  turns: number;
  /** The overlaps in which they came in, and those in which another came in on them. */
  begun: Overlaps;
  suffered: Overlaps;
}

/** `names` come first, even if they never speak, and the others in the order in which they first do. */
export function peopleOf(result: OverlapResult, names: readonly string[] = []): Person[] {
  const turns = turnsOf(result);
  const tracks = spansBySpeaker(turns);
  const allSeconds = totalSeconds([...tracks.values()].flat());
  const overlap = overlapOfTurns(turns);
  const floors = groupByKey(
    [...tracks]
      .flatMap(([speaker, spans]) => subtract(spans, overlap).map((span) => ({ ...span, speaker })))
      .sort(byTime)
      .filter(({ speaker }, index, alone) => speaker !== alone[index - 1]?.speaker)
      .map((turn) => [turn.speaker, turn]),
  );
  const { talkOver = [] } = result;
  return Array.from(new Set([...names, ...tracks.keys()]), (speaker) => {
    const seconds = totalSeconds(tracks.get(speaker) ?? []);
    return {
      speaker,
      talkSeconds: roundTime(seconds),
      talkShare: seconds && seconds / allSeconds,
      turns: floors.get(speaker)?.length ?? 0,
      begun: overlapsOf(talkOver.filter((entry) => entry.speaker === speaker)),
      suffered: overlapsOf(talkOver.filter((entry) => entry.over === speaker)),
    };
  });
}

function overlapsOf(entries: readonly TalkOver[]): Overlaps {
  const types = OVERLAP_TYPES.map((type) => [type, sumOf(entries.flatMap((entry) => entry.types?.[type] ?? []))]);
  return { ...sumOf(entries), types: Object.fromEntries(types) };
}

const sumOf = (amounts: readonly Amount[]): Amount => ({
  count: amounts.reduce((sum, { count }) => sum + count, 0),
  seconds: roundTime(amounts.reduce((sum, { seconds }) => sum + seconds, 0)),
});
