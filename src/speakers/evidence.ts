import { mean } from '../dsp/arrays.ts';
import type { FoundSpeakers } from '../timeline/analysis.ts';
import { intersect, roundTime } from '../timeline/spans.ts';
import type { Evidence } from '../timeline/speakers.ts';
import type { Span } from '../timeline/types.ts';

/** Who speaks when, one person at a time, within `speech`. The blocks begin at `origin` seconds. */
export function evidenceOf(
  { names, step, leaders, likeness }: FoundSpeakers,
  speech: readonly Span[],
  origin = 0,
): Evidence {
  const led = names.map((): Span[] => []);
  for (let from = 0, to = 1; to <= leaders.length; to++) {
    if (leaders[to] === leaders[from]) continue;
    led[leaders[from]]?.push({ start: roundTime(origin + from * step), end: roundTime(origin + to * step) });
    from = to;
  }
  return {
    tracks: new Map(names.map((name, person) => [name, intersect(led[person], speech)])),
    likeness({ start, end }) {
      const from = Math.min(Math.round((start - origin) / step), leaders.length - 1);
      const to = Math.max(Math.round((end - origin) / step), from + 1);
      return new Map(names.map((name, person) => [name, mean(likeness[person].subarray(from, to))]));
    },
  };
}
