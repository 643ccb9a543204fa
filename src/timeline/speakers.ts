// Names the people in an overlap, in the order in which they began.
import { CONTEXT_SECONDS, missingTurns, resumes, stretchesNear, type Tracks } from './floor.ts';
import { lengthOf, spansBySpeaker, spansNear, union } from './spans.ts';
import type { OverlapSegment, Span } from './types.ts';

/** How far from an overlap a turn may lie and still supply its second voice, where nothing but the turns is known. */
const REACH_SECONDS = 5;
/** The chance that somebody is in an overlap falls by 1/e for each this many seconds to their turns. */
const NEARNESS_SECONDS = 8;
/** The part of an overlap that a third voice must take up to be named. */
const THIRD_VOICE_SHARE = 0.25;
/** An overlap this long may be a chain, which also holds whoever speaks within `touching` seconds of it. */
const CHAIN = { seconds: 2, touching: 0.2 };
/** Where a turn that touches the overlap counts 1: what its sound counts for, and what 10 s of talk beside it do. */
const WEIGHTS = { likeness: 2, talk: 1.5 };
/** A longer turn says no more of who is likely to come in. */
const LONG_TURN_SECONDS = 5;
/** A name from the voices is a guess unless it leads everybody who was not named by this much. */
const SURE_LEAD = 0.5;

/** What is known of who speaks when. */
export interface Evidence {
  readonly tracks: Tracks;
  /** Whether the tracks show everybody who speaks, as channels do. A diarizer may allow one speaker at a time. */
  readonly isComplete?: boolean;
  /** How like each person a stretch sounds, as a cosine. */
  likeness?(span: Span): ReadonlyMap<string, number>;
}

/** An overlap that goes on from the one before it, after a short pause, keeps that one's order. */
export function nameSpeakers(segment: OverlapSegment, evidence: Evidence, previous?: OverlapSegment): OverlapSegment {
  const { start, end, score } = segment;
  const { people, guessed } = choosePeople(segment, evidence);
  const missing = spansBySpeaker(missingTurns(evidence.tracks, segment, people));
  const began = (name: string) => {
    const before = spansNear(evidence.tracks.get(name) ?? [], { start: start - CONTEXT_SECONDS, end });
    return stretchesNear(union([...before, ...(missing.get(name) ?? [])]), segment)[0]?.start ?? end;
  };
  // Of two who are equally early, the one with more of the overlap had the floor.
  const speakers = people.toSorted((a, b) => began(a) - began(b));
  const [first, second] = previous?.speakers ?? [];
  const isSwapped = speakers.length > 1 && speakers[0] === second && speakers[1] === first;
  if (previous && resumes(previous, segment) && isSwapped) speakers.splice(0, 2, first, second);
  return { start, end, score, ...(speakers.length > 0 && { speakers }), ...(guessed.length > 0 && { guessed }) };
}

function choosePeople(span: Span, { tracks, isComplete, likeness }: Evidence): { people: string[]; guessed: string[] } {
  const cosines = likeness?.(span);
  const reach = { start: span.start - CONTEXT_SECONDS, end: span.end + CONTEXT_SECONDS };
  const nearness = (distance: number) => Math.exp(-Math.max(0, distance) / NEARNESS_SECONDS);
  const ranked = [...tracks]
    .map(([name, spans]) => {
      let [share, distance, talk] = [0, Infinity, 0];
      for (const turn of spansNear(spans, reach)) {
        // The time in common, or minus the distance where there is none.
        const common = Math.min(turn.end, span.end) - Math.max(turn.start, span.start);
        share += Math.max(0, common) / lengthOf(span);
        distance = Math.min(distance, -common);
        talk += Math.min(lengthOf(turn), LONG_TURN_SECONDS) * nearness(-common);
      }
      const byVoice = cosines ? WEIGHTS.likeness * (cosines.get(name) ?? 0) + WEIGHTS.talk * Math.sqrt(talk / 10) : 0;
      return { name, share, distance, support: share + nearness(distance) + byVoice };
    })
    .filter(({ share, distance }) => cosines || (isComplete ? share > 0 : distance <= REACH_SECONDS))
    .sort((a, b) => b.support - a.support);
  const chosen = ranked.filter(
    ({ share, distance }, rank) =>
      rank < 2 ||
      isComplete ||
      share >= THIRD_VOICE_SHARE ||
      (cosines && distance <= CHAIN.touching && lengthOf(span) >= CHAIN.seconds),
  );
  const runnerUp = ranked.find((person) => !chosen.includes(person))?.support ?? -Infinity;
  // Where there are two people in all, an overlap has both.
  const guessed = chosen.filter(
    ({ share, support }) => tracks.size > 2 && (cosines ? support - runnerUp < SURE_LEAD : share === 0),
  );
  return { people: chosen.map(({ name }) => name), guessed: guessed.map(({ name }) => name) };
}
