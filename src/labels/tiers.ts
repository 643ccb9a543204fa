import { spansBySpeaker } from '../timeline/spans.ts';
import type { OverlapResult, Span } from '../timeline/types.ts';
import type { RegionChoice } from './format.ts';
import { distinctNames, printable } from './names.ts';
import { labelOf, regionsOf } from './regions.ts';

/** A row of an annotation program. Its intervals are sorted and disjoint. */
export interface Tier {
  name: string;
  intervals: (Span & { text: string })[];
}

/** A tier for each kind of region, and one for each known speaker. */
export function tiersOf(result: OverlapResult, choice: RegionChoice = 'both'): Tier[] {
  const kinds = choice === 'both' ? (['overlap', 'clean'] as const) : [choice];
  const tiers = [
    ...kinds.map((kind) => ({
      name: kind,
      intervals: regionsOf(result, kind).map((region) => ({ ...region, text: printable(labelOf(region)) })),
    })),
    ...[...spansBySpeaker(result.turns ?? [])].map(([speaker, spans]) => ({
      name: printable(speaker),
      intervals: spans.map((span) => ({ ...span, text: printable(speaker) })),
    })),
  ];
  const names = distinctNames(tiers.map((tier) => tier.name));
  return tiers.map((tier, index) => ({ ...tier, name: names[index] }));
}
