// Figures over labelled recordings, each with a 95% interval from resampling the recordings.

import { sum } from 'd3-array';
import { bootstrapInterval } from '../../src/evaluation/bootstrap.ts';
import { Evaluation } from '../../src/evaluation/metrics.ts';
import { intersect, totalSeconds } from '../../src/timeline/spans.ts';
import type { OverlapResult, Span } from '../../src/timeline/types.ts';
import type { Truth } from '../support/references.ts';

const RESAMPLES = 500;

export interface Trial {
  truth: Truth;
  result: OverlapResult;
}

/** Such as `64.0 (58.1 to 70.2)`, in percent. */
export function withInterval<Item>(
  items: readonly Item[],
  statistic: (items: readonly Item[]) => number,
  decimals = 1,
): string {
  const { low, high } = bootstrapInterval(items, statistic, { resamples: RESAMPLES });
  const percent = (share: number) => (100 * share).toFixed(decimals);
  return `${percent(statistic(items))} (${percent(low)} to ${percent(high)})`;
}

const pooled = (evaluations: readonly Evaluation[]) =>
  evaluations.reduce((all, one) => all.merge(one), new Evaluation()).metrics();

export const ACCURACY_HEADER = ['AP', 'F1', 'Precision', 'Recall', 'Best F1', 'Bias of the overlap share, points'];

/** The cells under ACCURACY_HEADER. */
export function accuracyCells(trials: readonly Trial[]): string[] {
  const ranked = trials.map(({ truth, result }) => new Evaluation().add(truth, result));
  // Without frame scores, resampling is far cheaper.
  const decided = trials.map(({ truth, result }) => new Evaluation().add(truth, { ...result, scores: undefined }));
  const { precision, recall, bestF1 } = pooled(ranked);
  return [
    withInterval(ranked, (sample) => pooled(sample).ap),
    withInterval(decided, (sample) => pooled(sample).f1),
    ...[precision, recall, bestF1].map((share) => (100 * share).toFixed(1)),
    withInterval(trials.map(secondsOf), shareBias),
  ];
}

function secondsOf({ truth, result }: Trial) {
  const scored = (spans: readonly Span[]) =>
    totalSeconds(intersect(spans, truth.scored ?? [{ start: 0, end: result.duration }]));
  return {
    foundOverlap: scored(result.segments),
    foundSpeech: scored(result.speech),
    trueOverlap: scored(truth.overlap),
    trueSpeech: scored(truth.speech),
  };
}

/** The reported overlap over the reported speech, less the same by the labels. */
function shareBias(recordings: readonly ReturnType<typeof secondsOf>[]): number {
  const total = (field: keyof (typeof recordings)[number]) => sum(recordings, (seconds) => seconds[field]);
  return total('foundOverlap') / total('foundSpeech') - total('trueOverlap') / total('trueSpeech');
}
