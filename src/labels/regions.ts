import { byTime, intersect, lengthOf, spansBySpeaker, subtract } from '../timeline/spans.ts';
import type { OverlapResult, Span } from '../timeline/types.ts';
import type { RegionChoice } from './format.ts';

const SLIVER_SECONDS = 0.5;

/** A stretch of speech as the output formats list it. */
export interface Region extends Span {
  readonly kind: 'overlap' | 'clean';
  readonly score?: number;
  readonly speakers?: readonly string[];
}

/** Sorted and disjoint. */
export function regionsOf(result: OverlapResult, choice: RegionChoice = 'overlap'): Region[] {
  const overlapped = choice === 'clean' ? [] : result.segments.map((span): Region => ({ ...span, kind: 'overlap' }));
  const clean = choice === 'overlap' ? [] : cleanRegions(result);
  return [...overlapped, ...clean].sort(byTime);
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

/** Such as "overlap" or "overlap: Ann + Bo". */
export const labelOf = ({ kind, speakers }: Region): string =>
  speakers?.length ? `${kind}: ${speakers.join(' + ')}` : kind;
