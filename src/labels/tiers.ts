import { spansBySpeaker } from '../timeline/spans.ts';
import type { OverlapResult, Span } from '../timeline/types.ts';
import { type RegionChoice, warningOf } from './format.ts';
import { distinctNames, printable } from './names.ts';
import { labelOf, regionsOf, turnsOf } from './regions.ts';

/** A row of an annotation program. Its intervals are sorted and disjoint. */
export interface Tier {
  name: string;
  intervals: (Span & { text: string })[];
}

/** A tier for each kind of region, one for each known speaker, and "notes" for a warning. */
export function tiersOf(result: OverlapResult, choice: RegionChoice = 'both'): Tier[] {
  const kinds = choice === 'both' ? (['overlap', 'clean'] as const) : choice === 'speakers' ? [] : [choice];
  const turns = choice === 'speakers' || result.turns ? turnsOf(result) : [];
  const tiers: Tier[] = [
    ...kinds.map((kind) => ({
      name: kind,
      intervals: regionsOf(result, kind).map((region) => ({ ...region, text: printable(labelOf(region)) })),
    })),
    ...[...spansBySpeaker(turns)].map(([speaker, spans]) => ({
      name: printable(speaker),
      intervals: spans.map((span) => ({ ...span, text: printable(speaker) })),
    })),
  ];
  // Praat refuses a TextGrid that has no tier.
  if (tiers.length === 0) tiers.push({ name: 'speakers', intervals: [] });
  const warning = warningOf(result);
  if (warning && result.duration > 0) {
    tiers.push({
      name: 'notes',
      intervals: [{ start: 0, end: result.duration, text: printable(`warning: ${warning}`) }],
    });
  }
  const names = distinctNames(tiers.map((tier) => tier.name));
  return tiers.map((tier, index) => ({ ...tier, name: names[index] }));
}
