import { bootstrapInterval } from '../../evaluation/bootstrap.ts';
import { curveOf, equalErrorRate } from '../../evaluation/ranking.ts';
import { type Contender, conditionsOf, type Design } from './design.ts';
import type { Scores } from './task.ts';

const RESAMPLES = 500;

/** One method in one condition. Rates run from 0 to 1. */
export interface Measurement {
  readonly sir: number;
  readonly seconds: number;
  readonly eer: number;
  /** The 95% interval over resampled trials. */
  readonly low: number;
  readonly high: number;
}

export interface MethodResult {
  readonly method: Contender;
  readonly bySir: readonly Measurement[];
  readonly byLength: readonly Measurement[];
  /** At the first SIR, from the highest threshold down. */
  readonly det: readonly { readonly falseAlarms: number; readonly misses: number }[];
}

export interface ExperimentResult extends Omit<Design, 'methods'> {
  readonly version: 1;
  readonly speakers: number;
  readonly methods: readonly MethodResult[];
}

const round = (rate: number): number => Number(rate.toFixed(4));

/** `trials` holds, for each trial, the scores in each of the design's conditions. */
export function summarizeTrials(
  design: Design,
  speakers: number,
  trials: readonly (readonly Scores[])[],
): ExperimentResult {
  const conditions = conditionsOf(design);
  const methods = design.methods.map((method): MethodResult => {
    /** A trial's clips share a talker, so they are resampled together. */
    const pairsAt = (seconds: number, sir: number) => {
      const [single, mixed] = [null, sir].map((kind) =>
        conditions.findIndex((c) => c.seconds === seconds && c.sir === kind),
      );
      return trials.map((scores) => ({ single: scores[single][method] ?? 0, mixed: scores[mixed][method] ?? 0 }));
    };
    const curve = (pairs: ReturnType<typeof pairsAt>) =>
      curveOf(
        pairs.map(({ mixed }) => mixed),
        pairs.map(({ single }) => single),
      );
    const measure = (seconds: number, sir: number): Measurement => {
      const pairs = pairsAt(seconds, sir);
      const eerOf = (some: typeof pairs) => round(equalErrorRate(curve(some)));
      return {
        sir,
        seconds,
        eer: eerOf(pairs),
        ...bootstrapInterval(pairs, eerOf, { resamples: RESAMPLES, seed: design.seed }),
      };
    };
    return {
      method,
      bySir: design.sirs.map((sir) => measure(design.seconds, sir)),
      byLength: design.lengths.map((seconds) => measure(seconds, design.sirs[0])),
      det: curve(pairsAt(design.seconds, design.sirs[0])).map(({ falsePositiveRate, recall }) => ({
        falseAlarms: round(falsePositiveRate),
        misses: round(1 - recall),
      })),
    };
  });
  const { methods: _, ...settings } = design;
  return { version: 1, speakers, ...settings, methods };
}
