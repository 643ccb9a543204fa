import { CLASSES } from '../../../src/network/shape.ts';
import { labelFrames } from '../../../src/timeline/frames.ts';
import { union, widen } from '../../../src/timeline/spans.ts';
import type { SimulationSettings } from './settings.ts';
import { EXAMPLE_LABELS, LABEL_STEP } from './timing.ts';
import type { Pattern } from './turns.ts';

/** A negative target for several rules it out, with that weight. The targets of a frame that is unknown are all 0. */
export const NOT_SEVERAL = [0, 0, -1];

/** The probabilities of nobody, one and several for each 20 ms: a blend of generous and strict labels. */
export function targetsOf(
  heard: Pattern,
  { labels, falseAlarmWeight }: Pick<SimulationSettings, 'labels' | 'falseAlarmWeight'>,
  count = EXAMPLE_LABELS,
): Float32Array {
  const targets = new Float32Array(count * CLASSES);
  for (let at = CLASSES - 1; at < targets.length; at += CLASSES) targets[at] -= falseAlarmWeight;
  for (const { widening, gap, weight } of labels) {
    const tracks = heard.map((spans) => labelFrames(union(widen(spans, widening), gap), LABEL_STEP, count));
    for (let frame = 0; frame < count; frame++) {
      const speakers = tracks.reduce((sum, track) => sum + track[frame], 0);
      targets[frame * CLASSES + Math.min(speakers, CLASSES - 1)] += weight;
    }
  }
  return targets;
}
