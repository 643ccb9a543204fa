// Who came in on whom, and how.
import { missingTurns, resumes, type Tracks, typeOf } from './floor.ts';
import {
  byTime,
  intersect,
  lengthOf,
  overlapOfTurns,
  roundTime,
  spansBySpeaker,
  spansNear,
  totalSeconds,
  turnsOf,
} from './spans.ts';
import { type Evidence, nameSpeakers } from './speakers.ts';
import {
  OVERLAP_TYPES,
  type OverlapResult,
  type OverlapSegment,
  type OverlapType,
  type Span,
  type TalkOver,
  type Turn,
} from './types.ts';

type Named = Required<Pick<OverlapResult, 'segments' | 'talkOver'>>;

/** One person coming in on another. It lasts through pauses that do not give up the floor. */
interface Entry {
  readonly speaker: string;
  readonly over: string;
  readonly start: number;
  end: number;
  seconds: number;
  type?: OverlapType;
}

/** Gives each segment its speakers and its type. */
export function attribute(segments: readonly OverlapSegment[], evidence: Evidence): Named {
  const named: OverlapSegment[] = [];
  for (const segment of segments) named.push(nameSpeakers(segment, evidence, named.at(-1)));
  return countTalkOver(named, turnsOf(evidence.tracks));
}

/** The overlaps in a reference's turns, with their speakers and types. */
export function typeOverlaps(turns: readonly Turn[]): readonly OverlapSegment[] {
  const overlaps = overlapOfTurns(turns).map((span) => ({ ...span, score: 1 }));
  return attribute(overlaps, { tracks: spansBySpeaker(turns), isComplete: true }).segments;
}

/** A result's turns, with both people in every overlap, also where its diarization allowed one at a time. */
export function completeTurns({ segments, turns = [] }: Pick<OverlapResult, 'segments' | 'turns'>): Turn[] {
  const tracks = spansBySpeaker(turns);
  const added = segments.flatMap((segment) => missingTurns(tracks, segment, segment.speakers ?? []));
  return turnsOf(spansBySpeaker([...turns, ...added]));
}

/** A result with other names. People who get the same name become one. */
export function renameSpeakers(result: OverlapResult, names: ReadonlyMap<string, string>): OverlapResult {
  if (!result.talkOver) return result;
  const renamed = (name: string) => names.get(name) ?? name;
  const turns = result.turns?.map((turn) => ({ ...turn, speaker: renamed(turn.speaker) })).sort(byTime);
  const segments = result.segments.map(({ type, speakers, guessed, ...segment }) => ({
    ...segment,
    ...(speakers && { speakers: [...new Set(speakers.map(renamed))] }),
    ...(guessed && { guessed: [...new Set(guessed.map(renamed))] }),
  }));
  return { ...result, ...countTalkOver(segments, turns), ...(turns && { turns }) };
}

/** For segments that have their speakers. Without turns there are no types. */
export function countTalkOver(segments: readonly OverlapSegment[], turns?: readonly Turn[]): Named {
  const tracks = spansBySpeaker(turns ? completeTurns({ segments, turns }) : []);
  const latest = new Map<string, Entry>();
  const entriesBySegment = segments.map((segment) =>
    entriesInto(segment, tracks).map((entry) => {
      const earlier = latest.get(keyOf(entry));
      if (earlier && resumes(earlier, entry)) {
        return Object.assign(earlier, { end: entry.end, seconds: earlier.seconds + entry.seconds });
      }
      latest.set(keyOf(entry), entry);
      return entry;
    }),
  );
  const entries = [...new Set(entriesBySegment.flat())];
  for (const entry of turns ? entries : []) {
    entry.type = typeOf(tracks.get(entry.over) ?? [], tracks.get(entry.speaker) ?? [], entry);
  }
  return {
    segments: segments.map((segment, index) => {
      const type = entriesBySegment[index][0]?.type;
      return type ? { ...segment, type } : segment;
    }),
    talkOver: poolTalkOver(
      entries.map(({ speaker, over, seconds, type }) => ({
        speaker,
        over,
        count: 1,
        seconds,
        ...(type && { types: { [type]: { count: 1, seconds } } }),
      })),
    ),
  };
}

const keyOf = ({ speaker, over }: Pick<TalkOver, 'speaker' | 'over'>): string => JSON.stringify([speaker, over]);

type Tally = Pick<TalkOver, 'count' | 'seconds'>;

const sumOf = (a?: Tally, b?: Tally): Tally => ({
  count: (a?.count ?? 0) + (b?.count ?? 0),
  seconds: roundTime((a?.seconds ?? 0) + (b?.seconds ?? 0)),
});

/** Adds up equal pairs, such as those of many calls. Longest first. */
export function poolTalkOver(entries: readonly TalkOver[]): TalkOver[] {
  const pairs = new Map<string, TalkOver>();
  for (const entry of entries) {
    const { speaker, over } = entry;
    const pooled = pairs.get(keyOf(entry));
    const types = OVERLAP_TYPES.filter((type) => pooled?.types?.[type] ?? entry.types?.[type]).map((type) => [
      type,
      sumOf(pooled?.types?.[type], entry.types?.[type]),
    ]);
    pairs.set(keyOf(entry), {
      speaker,
      over,
      ...sumOf(pooled, entry),
      ...(types.length > 0 && { types: Object.fromEntries(types) }),
    });
  }
  return [...pairs.values()].sort((a, b) => b.seconds - a.seconds);
}

/**
 * Each joiner came in on the earliest speaker who was still speaking. The joiners share the segment's length by
 * the time that they spent over that person, so that talk-over adds up to the overlap.
 */
function entriesInto(segment: OverlapSegment, tracks: Tracks): Entry[] {
  const { speakers = [] } = segment;
  const spoken = speakers.map((name) =>
    speakers.length > 2 ? intersect(spansNear(tracks.get(name) ?? [], segment), [segment]) : [],
  );
  const meetings = speakers.slice(1).map((speaker, previous) => {
    const together = spoken.slice(0, previous + 1).map((earlier) => intersect(earlier, spoken[previous + 1]));
    const met = together.findIndex((spans) => spans.length > 0);
    const spans: Span[] = together[met] ?? [];
    return { speaker, over: speakers[met < 0 ? previous : met], spans };
  });
  const total = totalSeconds(meetings.flatMap(({ spans }) => spans));
  return meetings
    .filter(({ spans }) => spans.length > 0 || total === 0)
    .map(({ speaker, over, spans }) => ({
      speaker,
      over,
      start: (spans[0] ?? segment).start,
      end: (spans.at(-1) ?? segment).end,
      seconds: lengthOf(segment) * (total > 0 ? totalSeconds(spans) / total : 1 / meetings.length),
    }));
}
