// Who holds the floor, and what the timing says about somebody who comes in. docs/speakers.md gives the limits' sources.
import { coveredBy, intersect, lengthOf, roundTime, spansNear, totalSeconds, turnsOf, union } from './spans.ts';
import type { OverlapType, Span, Turn } from './types.ts';

/** When each person speaks: sorted, disjoint spans by name. */
export type Tracks = ReadonlyMap<string, readonly Span[]>;

/** A silence up to this long does not give up the floor: the "standard maximum" of Jefferson (1988). */
export const FLOOR_SECONDS = 1;
/** A pause up to this long lies within one stretch of talk. */
const PAUSE_SECONDS = 0.4;
/** Nobody reacts to a voice sooner, so starts that are closer are independent. */
const REACTION_SECONDS = 0.2;
/** The longest "mm-hm". */
const BACKCHANNEL_SECONDS = 1;
/** Planning a turn takes 0.6 s, so a start within that of the other's end aimed at it. Detected turns add 0.1 s each. */
const HANDOVER_SECONDS = 0.8;
/** Turns that have two people together for less of an overlap than this do not show that overlap. */
const SHOWN_SHARE = 0.4;
/** Beyond this many seconds from an overlap, the turns say nothing more about it. */
export const CONTEXT_SECONDS = 20;

/** Whether an overlap goes on from an earlier one. Detected overlaps run 0.1 s long at each end, which hides as much silence. */
export const resumes = (earlier: Span, later: Span): boolean => later.start - earlier.end <= FLOOR_SECONDS - 0.2;

const around = ({ start, end }: Span): Span => ({ start: start - CONTEXT_SECONDS, end: end + CONTEXT_SECONDS });

/** A person's stretches of talk that reach into `span`. */
export const stretchesNear = (spans: readonly Span[], span: Span, pause = PAUSE_SECONDS): Span[] =>
  union(spansNear(spans, around(span)), pause).filter(({ start, end }) => end > span.start && start < span.end);

/** The turns that these people's tracks lack for an overlap: none, if the tracks show it. */
export function missingTurns(tracks: Tracks, overlap: Span, people: readonly string[]): Turn[] {
  const { start, end } = overlap;
  const near = new Map(
    people.map((name) => [
      name,
      spansNear(tracks.get(name) ?? [], { start: start - PAUSE_SECONDS, end: end + PAUSE_SECONDS }),
    ]),
  );
  const together = intersect(coveredBy([...near.values()], 2), [overlap]);
  if (totalSeconds(together) >= SHOWN_SHARE * lengthOf(overlap)) return [];
  const leaders = turnsOf(near)
    .filter((turn) => turn.start <= end + PAUSE_SECONDS)
    .filter(({ speaker }, index, all) => speaker !== all[index - 1]?.speaker);
  if (people.length < 3 || new Set(leaders.map(({ speaker }) => speaker)).size < people.length) {
    return people.map((speaker) => ({ start, end, speaker }));
  }
  // In a chain, each is heard from half-way through the turn before their own to half-way through the turn after it.
  const middle = (index: number) => {
    const time =
      index < 1 ? start : index > leaders.length - 2 ? end : (leaders[index].start + leaders[index + 1].start) / 2;
    return roundTime(Math.min(Math.max(time, start), end));
  };
  return leaders.map(({ speaker }, index) => ({ start: middle(index - 1), end: middle(index + 1), speaker }));
}

/** `overlap` runs from where the newcomer came in to where the two were last heard together. */
export function typeOf(holder: readonly Span[], newcomer: readonly Span[], overlap: Span): OverlapType {
  const [held, entered] = [holder, newcomer].map((spans) => stretchesNear(spans, overlap));
  if (held.length === 0 || entered.length === 0) return 'attempt';
  const entry = entered[0].start;
  if (Math.abs(entry - held[0].start) <= REACTION_SECONDS + 1e-6) return 'collision';
  const [holderEnd, newcomerEnd] = [holder, newcomer].map(
    (spans) => stretchesNear(spans, overlap, FLOOR_SECONDS).at(-1)?.end ?? overlap.end,
  );
  const said = stretchesNear(newcomer, { start: entry, end: newcomerEnd });
  if (said.every((stretch) => lengthOf(stretch) <= BACKCHANNEL_SECONDS + 1e-6)) return 'backchannel';
  if (newcomerEnd <= holderEnd) return 'attempt';
  return held[held.length - 1].end - Math.max(entry, overlap.start) <= HANDOVER_SECONDS + 1e-6
    ? 'handover'
    : 'interruption';
}
