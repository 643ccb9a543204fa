import { InputError } from '../errors.ts';
import { groupByKey } from '../groups.ts';
import { FLOOR_SECONDS } from '../timeline/floor.ts';
import { byTime, intersect, lengthOf, spansBySpeaker, subtract } from '../timeline/spans.ts';
import { completeTurns, countTalkOver } from '../timeline/talk-over.ts';
import type { OverlapResult, OverlapSegment, Span, Turn } from '../timeline/types.ts';
import type { RegionChoice } from './format.ts';

const SLIVER_SECONDS = 0.5;

/** A stretch of speech as the output formats list it. */
export interface Region extends Span, Partial<Omit<OverlapSegment, keyof Span>> {
  readonly kind: 'overlap' | 'clean' | 'turn';
  /** In an overlap of three people or more: whom each of `speakers` after the first came in on. */
  readonly over?: readonly string[];
}

/** Who speaks when, with both people in every overlap. Throws if the result has speech but knows no speakers. */
export function turnsOf(result: OverlapResult): Turn[] {
  if (!result.turns && result.speech.length > 0) {
    const remedy = 'give --speakers auto, --voices or --diarization';
    throw new InputError(result.file, `it was heard as a mix, so nobody in it is known; ${remedy}`);
  }
  return completeTurns(result);
}

/** In order of time. Only the turns of `speakers` can coincide. */
export function regionsOf(result: OverlapResult, choice: RegionChoice = 'overlap'): Region[] {
  if (choice === 'speakers') {
    return turnsOf(result).map(({ start, end, speaker }) => ({ start, end, kind: 'turn', speakers: [speaker] }));
  }
  const overlapped = choice === 'clean' ? [] : result.segments.map((segment) => overlapRegion(segment, result.turns));
  const clean = choice === 'overlap' ? [] : cleanRegions(result);
  return [...overlapped, ...clean].sort(byTime);
}

/** In a chain, the third person comes in on the second, after the first has stopped. Only the turns show that. */
export function overlapRegion(segment: OverlapSegment, turns?: readonly Turn[]): Region {
  const { start, end, speakers = [] } = segment;
  if (speakers.length < 3 || !turns) return { ...segment, kind: 'overlap' };
  const near = turns.filter((turn) => turn.end > start - FLOOR_SECONDS && turn.start < end + FLOOR_SECONDS);
  const { talkOver } = countTalkOver([segment], near);
  const over = speakers
    .slice(1)
    .map((name, previous) => talkOver.find(({ speaker }) => speaker === name)?.over ?? speakers[previous]);
  return { ...segment, kind: 'overlap', over };
}

/** Speech outside the overlaps. Where turns are known, it is cut at each change of speaker and named. */
function cleanRegions({ speech, segments, turns = [] }: OverlapResult): Region[] {
  let unnamed = subtract(speech, segments);
  const named: Region[] = [];
  for (const [speaker, spans] of spansBySpeaker(turns)) {
    const others = turns.filter((turn) => turn.speaker !== speaker);
    const alone = intersect(unnamed, subtract(spans, others));
    for (const span of alone) named.push({ ...span, kind: 'clean', speakers: [speaker] });
    unnamed = subtract(unnamed, alone);
  }
  return joinSlivers([...named, ...unnamed.map((span): Region => ({ ...span, kind: 'clean' }))].sort(byTime));
}

/** Turns and detected speech never have quite the same edges. What is left over goes to the speaker whom it touches. */
function joinSlivers(regions: readonly Region[]): Region[] {
  const isSliver = (region: Region) => !region.speakers && lengthOf(region) < SLIVER_SECONDS;
  const joined: Region[] = [];
  for (const region of regions) {
    const last = joined.at(-1);
    if (last?.end === region.start && (isSliver(last) || isSliver(region) || labelOf(last) === labelOf(region))) {
      joined[joined.length - 1] = { ...last, ...region, start: last.start };
    } else joined.push(region);
  }
  return joined;
}

/**
 * Who is in a region: "Ann", or for an overlap "Bo over Ann", "Bo + Cy over Ann" or "Bo over Ann, Cy over Bo". Three
 * people whose turns are not known, as in live audio, are "Ann + Bo + Cy". A name that is a guess ends in "?".
 */
export function whoOf({ kind = 'overlap', speakers = [], guessed = [], over }: Partial<Region>): string {
  const list = (names: readonly string[]) =>
    names.map((name) => (guessed.includes(name) ? `${name}?` : name)).join(' + ');
  if (kind === 'overlap' && speakers.length === 1) return `${list(speakers)} and somebody else`;
  if (speakers.length !== 2 && !over) return list(speakers);
  const joiners = groupByKey(speakers.slice(1).map((name, index) => [(over ?? speakers)[index], name]));
  return Array.from(joiners, ([holder, names]) => `${list(names)} over ${list([holder])}`).join(', ');
}

/** Such as "overlap", "overlap: Bo over Ann (interruption)", "clean: Ann", or for a turn "Ann". */
export function labelOf(region: Region): string {
  const { kind, speakers, type } = region;
  if (kind === 'turn') return whoOf(region);
  return speakers?.length ? `${kind}: ${whoOf(region)}${type ? ` (${type})` : ''}` : kind;
}
