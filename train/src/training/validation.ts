// Scores a model in training on audio that it does not learn from, through the detector itself.

import { readMono } from '../../../src/audio/read.ts';
import type { AudioInput } from '../../../src/audio/types.ts';
import { detectOverlap } from '../../../src/detect/analyze.ts';
import { Evaluation, type Reference } from '../../../src/evaluation/metrics.ts';
import { CLASSES } from '../../../src/network/shape.ts';
import { speakingSpans } from '../../../src/timeline/segmenter.ts';
import { intersect, latestEnd } from '../../../src/timeline/spans.ts';
import { type Labelled, referenceOf } from '../labelled.ts';
import type { Simulator } from '../simulation/simulator.ts';
import { EXAMPLE_SECONDS, LABEL_STEP, RATE } from '../simulation/timing.ts';
import type { Recipe } from './recipe.ts';

export interface ValidationSet {
  name: string;
  /** Whether a model may not get worse here, whatever it gains elsewhere. */
  isBinding?: boolean;
  clips: { audio: AudioInput; reference: Reference }[];
}

/** In points, where more is better: the average precision or, where nobody overlaps, minus the share that is flagged. */
export type Scores = number[];

const SIMULATED_CHUNKS = 6;
/** Every fourth recording is held out or, of fewer than four, the last quarter of each. */
const HELD_OUT = 4;

export const setOf = (name: string, recordings: readonly Labelled[], isBinding = false): ValidationSet => ({
  name,
  isBinding,
  clips: recordings.map((recording) => ({ audio: recording.path, reference: referenceOf(recording) })),
});

/** Conversations of a seed that no run learns from. */
export async function simulatedSet(simulator: Simulator, { simulation }: Recipe): Promise<ValidationSet> {
  const orders = Array.from({ length: SIMULATED_CHUNKS }, (_, index) =>
    simulator.conversations({ seed: -1, index, simulation: { ...simulation, own: 0, monologues: 0 } }),
  );
  const clips = (await Promise.all(orders)).flat().map(({ samples, targets }) => {
    const several = targets.filter((_, at) => at % CLASSES === CLASSES - 1);
    return {
      audio: { samples, sampleRate: RATE },
      reference: { overlap: speakingSpans(several, LABEL_STEP, EXAMPLE_SECONDS) },
    };
  });
  return { name: 'simulated', clips };
}

export async function holdOut(recordings: readonly Labelled[]): Promise<{ learned: Labelled[]; heldOut: Labelled[] }> {
  if (recordings.length >= HELD_OUT) {
    const isHeldOut = (_: Labelled, index: number) => index % HELD_OUT === HELD_OUT - 1;
    return {
      learned: recordings.filter((item, index) => !isHeldOut(item, index)),
      heldOut: recordings.filter(isHeldOut),
    };
  }
  const parts = { learned: [] as Labelled[], heldOut: [] as Labelled[] };
  for (const recording of recordings) {
    const scored = recording.scored ?? [{ start: 0, end: (await readMono(recording.path, RATE)).length / RATE }];
    const cut = latestEnd(scored) * (1 - 1 / HELD_OUT);
    parts.learned.push({ ...recording, scored: intersect(scored, [{ start: 0, end: cut }]) });
    parts.heldOut.push({ ...recording, scored: intersect(scored, [{ start: cut, end: Infinity }]) });
  }
  return parts;
}

export async function validate(model: Uint8Array, sets: readonly ValidationSet[]): Promise<Scores> {
  const scores: Scores = [];
  for (const { clips } of sets) {
    const evaluation = new Evaluation();
    for (const { audio, reference } of clips) {
      evaluation.add(reference, await detectOverlap(audio, { model, channels: 'mix', scores: true }));
    }
    const { ap, referenceSeconds, falsePositiveRate } = evaluation.metrics();
    scores.push(100 * (referenceSeconds > 0 ? ap : -falsePositiveRate));
  }
  return scores;
}

/** Whether `scores` add up to more than the best so far, and those of the binding sets to no less than at the start. */
export function isBetter(scores: Scores, sets: readonly ValidationSet[], best?: Scores, start?: Scores): boolean {
  const total = (all: Scores) => all.reduce((sum, score) => sum + score, 0);
  const binding = (all: Scores) => total(all.filter((_, index) => sets[index].isBinding));
  return (!best || total(scores) > total(best)) && (!start || binding(scores) >= binding(start));
}

export const describeScores = (scores: Scores, sets: readonly ValidationSet[]): string =>
  sets
    .map(
      ({ name }, index) =>
        `${name} ${scores[index] > 0 ? `AP ${scores[index].toFixed(1)}` : `flagged ${Math.abs(scores[index]).toFixed(2)}%`}`,
    )
    .join(', ');
