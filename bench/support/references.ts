import { findInputs } from '../../src/batch/find/inputs.ts';
import { LabelFinder, SCORED_TIME, turnLabels } from '../../src/batch/label-finder.ts';
import type { Reference } from '../../src/evaluation/metrics.ts';
import { overlapOfTurns, union } from '../../src/timeline/spans.ts';
import type { Span, Turn } from '../../src/timeline/types.ts';

export interface Truth extends Reference {
  speech: readonly Span[];
  turns: readonly Turn[];
}

export const recordingsIn = (folder: string): string[] => findInputs([folder]).map(({ path }) => path);

/** Each recording's labels, from the RTTM and UEM files in `folder`. One with no turns has no speech. */
export function readTruths(recordings: readonly string[], folder: string): Truth[] {
  const turnFinder = new LabelFinder(turnLabels(), recordings, folder);
  const scoredFinder = new LabelFinder(SCORED_TIME, recordings, folder);
  return recordings.map((recording) => {
    const turns = turnFinder.find(recording)?.entries ?? [];
    return {
      turns,
      overlap: overlapOfTurns(turns),
      speech: union(turns),
      scored: scoredFinder.find(recording)?.entries,
    };
  });
}
