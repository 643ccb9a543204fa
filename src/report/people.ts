// What each person does, pooled by name across recordings.
import { loosely } from '../labels/matching.ts';
import { spansBySpeaker, totalSeconds } from '../timeline/spans.ts';
import { isNumbered } from '../timeline/statistics.ts';
import { completeTurns } from '../timeline/talk-over.ts';
import { OVERLAP_TYPES, type OverlapResult, type OverlapType } from '../timeline/types.ts';
import { type Estimate, Ratio, rateOf } from './interval.ts';

type TypeCounts = Record<OverlapType, number>;

export interface Person {
  readonly name: string;
  /** Where somebody with a mere number speaks, if there are several recordings. */
  readonly recording?: string;
  readonly recordings: number;
  readonly talkSeconds: number;
  /** How often they came in on others, and others on them. */
  readonly begun: TypeCounts;
  readonly undergone: TypeCounts;
  /** Interruptions per minute of their own talk. */
  readonly made: Estimate;
  readonly suffered: Estimate;
}

const noCounts = (): TypeCounts => ({ interruption: 0, attempt: 0, backchannel: 0, handover: 0, collision: 0 });

/** Those who talk the most come first. `isAlone` says that the report has one recording in all. */
export function peopleIn(recordings: readonly { name: string; result: OverlapResult }[], isAlone = false): Person[] {
  const newTally = (name: string, recording?: string) => ({
    name,
    recording,
    recordings: 0,
    begun: noCounts(),
    undergone: noCounts(),
    made: new Ratio(),
    suffered: new Ratio(),
  });
  const tallies = new Map<string, ReturnType<typeof newTally>>();
  for (const [index, { name: recording, result }] of recordings.entries()) {
    for (const [name, spans] of spansBySpeaker(result.turns ? completeTurns(result) : [])) {
      const key = isNumbered(name) ? `${index} ${name}` : loosely(name);
      const tally = tallies.get(key) ?? newTally(name, isNumbered(name) && !isAlone ? recording : undefined);
      tallies.set(key, tally);
      const [made, suffered] = [tally.begun.interruption, tally.undergone.interruption];
      for (const { speaker, over, types } of result.talkOver ?? []) {
        const counts = speaker === name ? tally.begun : over === name && tally.undergone;
        if (counts) for (const type of OVERLAP_TYPES) counts[type] += types?.[type]?.count ?? 0;
      }
      const minutes = totalSeconds(spans) / 60;
      tally.made.add(tally.begun.interruption - made, minutes);
      tally.suffered.add(tally.undergone.interruption - suffered, minutes);
      tally.recordings++;
    }
  }
  return Array.from(tallies.values(), ({ name, recording, recordings, begun, undergone, made, suffered }) => ({
    name,
    recording,
    recordings,
    talkSeconds: 60 * made.bottom,
    begun,
    undergone,
    made: rateOf(made),
    suffered: rateOf(suffered),
  })).sort((a, b) => b.talkSeconds - a.talkSeconds);
}
