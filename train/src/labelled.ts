import { findInputs } from '../../src/batch/find/inputs.ts';
import { LabelFinder, SCORED_TIME, turnLabels } from '../../src/batch/label-finder.ts';
import { InputError } from '../../src/errors.ts';
import type { Reference } from '../../src/evaluation/metrics.ts';
import { overlapOfTurns } from '../../src/timeline/spans.ts';
import type { Span, Turn } from '../../src/timeline/types.ts';

/** A real recording, and what is known of it. Without turns, it has one talker. */
export interface Labelled {
  path: string;
  turns?: readonly Turn[];
  /** The time that may be used. By default, all. */
  scored?: readonly Span[];
  /** Whether a listener may now and then speak over the one talker. */
  hasListeners?: boolean;
}

export const referenceOf = ({ turns = [], scored }: Labelled): Reference => ({
  overlap: overlapOfTurns(turns),
  scored,
});

export function monologuesIn(folder: string): Labelled[] {
  const inputs = findInputs([folder]);
  if (inputs.length === 0) throw new InputError(folder, 'there are no recordings in it');
  return inputs.map(({ path }) => ({ path }));
}

/** Recordings with their labels beside them. */
export function conversationsIn(folder: string): Labelled[] {
  const paths = monologuesIn(folder).map(({ path }) => path);
  const [turns, scoredTime] = [new LabelFinder(turnLabels(), paths), new LabelFinder(SCORED_TIME, paths)];
  const recordings = paths.map((path) => {
    const labels = turns.find(path);
    if (!labels) throw new InputError(path, 'no labels were found beside it');
    return { path, turns: labels.entries, scored: scoredTime.find(path)?.entries };
  });
  if (recordings.every((recording) => referenceOf(recording).overlap.length === 0)) {
    throw new InputError(folder, 'its labels hold no overlap');
  }
  return recordings;
}
