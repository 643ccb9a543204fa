// What each person does, pooled by name across recordings.
import { loosely } from '../labels/matching.ts';
import { spansBySpeaker, totalSeconds } from '../timeline/spans.ts';
import { isNumbered } from '../timeline/statistics.ts';
import { completeTurns } from '../timeline/talk-over.ts';
import { OVERLAP_TYPES, type OverlapType, type TalkOver } from '../timeline/types.ts';
import { type Estimate, Ratio, rateOf } from './interval.ts';
import type { Recording } from './study.ts';

/** In more recordings than this, people who have only a number are too many to tell anything, and are left out. */
export const MAX_NUMBERED_RECORDINGS = 1000;

type TypeCounts = Record<OverlapType, number>;

export interface Person extends Pick<Recording, 'name' | 'group' | 'groupIndex'> {
  /** Where somebody who has only a number speaks, if there are several recordings. */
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

/** One person's running sums. */
class Tally {
  readonly #who: Pick<Person, 'name' | 'recording' | 'group' | 'groupIndex'>;
  readonly #begun = noCounts();
  readonly #undergone = noCounts();
  readonly #made = new Ratio();
  readonly #suffered = new Ratio();
  #recordings = 0;

  constructor(who: Pick<Person, 'name' | 'recording' | 'group' | 'groupIndex'>) {
    this.#who = who;
  }

  /** One recording, in which the person is called `name`. */
  add(name: string, talkSeconds: number, talkOver: readonly TalkOver[]): void {
    const [made, suffered] = [this.#begun.interruption, this.#undergone.interruption];
    for (const { speaker, over, types } of talkOver) {
      const counts = speaker === name ? this.#begun : over === name && this.#undergone;
      if (counts) for (const type of OVERLAP_TYPES) counts[type] += types?.[type]?.count ?? 0;
    }
    this.#made.add(this.#begun.interruption - made, talkSeconds / 60);
    this.#suffered.add(this.#undergone.interruption - suffered, talkSeconds / 60);
    this.#recordings++;
  }

  get person(): Person {
    return {
      recordings: this.#recordings,
      talkSeconds: 60 * this.#made.bottom,
      begun: this.#begun,
      undergone: this.#undergone,
      made: rateOf(this.#made),
      suffered: rateOf(this.#suffered),
      ...this.#who,
    };
  }
}

/**
 * Everybody, with those who talk the most first, and the same people group by group. Somebody who has only a number
 * is in one recording, and so is in the first list alone.
 */
export function peopleIn(recordings: readonly Recording[]): { people: Person[]; byGroup: Person[] } {
  const numbered: Person[] = [];
  const named = new Map<string, { whole: Tally; groups: Tally[] }>();
  const isLeftOut = (name: string) => recordings.length > MAX_NUMBERED_RECORDINGS && isNumbered(name);
  for (const { name: recording, result, group, groupIndex } of recordings) {
    const { turns = [], talkOver = [] } = result;
    if (turns.every(({ speaker }) => isLeftOut(speaker))) continue;
    for (const [name, spans] of spansBySpeaker(completeTurns(result))) {
      if (isLeftOut(name)) continue;
      if (isNumbered(name)) {
        const tally = new Tally({ name, recording: recordings.length > 1 ? recording : undefined });
        tally.add(name, totalSeconds(spans), talkOver);
        numbered.push(tally.person);
        continue;
      }
      const tallies = named.get(loosely(name)) ?? { whole: new Tally({ name }), groups: [] };
      named.set(loosely(name), tallies);
      tallies.whole.add(name, totalSeconds(spans), talkOver);
      if (groupIndex === undefined) continue;
      tallies.groups[groupIndex] ??= new Tally({ name: tallies.whole.person.name, group, groupIndex });
      tallies.groups[groupIndex].add(name, totalSeconds(spans), talkOver);
    }
  }
  const byTalk = (a: Person, b: Person) => b.talkSeconds - a.talkSeconds;
  const pooled = Array.from(named.values(), ({ whole, groups }) => ({ person: whole.person, groups }));
  pooled.sort((a, b) => byTalk(a.person, b.person));
  return {
    people: [...pooled.map(({ person }) => person), ...numbered].sort(byTalk),
    byGroup: pooled.flatMap(({ groups }) => groups.flatMap((tally) => tally.person)),
  };
}
