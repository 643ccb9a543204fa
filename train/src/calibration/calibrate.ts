import { findInputs } from '../../../src/batch/find/inputs.ts';
import { LabelFinder, SCORED_TIME, turnLabels } from '../../../src/batch/label-finder.ts';
import { analyzeRecording } from '../../../src/detect/analyze.ts';
import { summarize } from '../../../src/detect/summarize.ts';
import { logit } from '../../../src/dsp/scales.ts';
import { InputError } from '../../../src/errors.ts';
import { Evaluation, type Metrics, type Reference } from '../../../src/evaluation/metrics.ts';
import { decodeModel, encodeModel, type Model } from '../../../src/network/model.ts';
import type { StoredFile } from '../../../src/stored-file.ts';
import type { Analysis } from '../../../src/timeline/analysis.ts';
import { labelFrames } from '../../../src/timeline/frames.ts';
import { overlapOfTurns } from '../../../src/timeline/spans.ts';
import { fitLogistic } from './logistic.ts';

/** The presets are the thresholds at which precision, and recall, come nearest to these. */
const WANTED = { precision: 0.88, recall: 0.8 };
const THRESHOLDS = Array.from({ length: 99 }, (_, index) => (index + 1) / 100);
/** Scores below this are all alike to a user, and would tilt the fit if they kept their spread. */
const SCORE_MARGIN = 1e-3;

interface Scored {
  reference: Reference;
  analysis: Analysis;
}

/** Makes scores into probabilities on real recordings, and picks the threshold that finds as much as the labels hold. */
export async function calibrate(file: StoredFile, folder: string): Promise<Model<'overlap'>> {
  const raw = { ...decodeModel(file, 'overlap'), calibration: { slope: 1, offset: 0 } };
  const references = readReferences(folder);
  const model = { ...raw, calibration: fitScores(await score(raw, references)) };

  const scored = await score(model, references);
  const outcomes = THRESHOLDS.map((threshold) => ({ threshold, metrics: metricsAt(threshold, scored) }));
  const nearest = (error: (metrics: Metrics) => number) =>
    outcomes.reduce((best, next) => (Math.abs(error(next.metrics)) < Math.abs(error(best.metrics)) ? next : best))
      .threshold;
  return {
    ...model,
    threshold: nearest(({ detectedSeconds, referenceSeconds }) => detectedSeconds - referenceSeconds),
    presets: {
      precision: nearest(({ precision }) => precision - WANTED.precision),
      recall: nearest(({ recall }) => recall - WANTED.recall),
    },
  };
}

function readReferences(folder: string): Map<string, Reference> {
  const paths = findInputs([folder]).map(({ path }) => path);
  const [turns, scoredTime] = [new LabelFinder(turnLabels(), paths), new LabelFinder(SCORED_TIME, paths)];
  const references = new Map<string, Reference>();
  for (const path of paths) {
    const labels = turns.find(path);
    if (!labels) throw new InputError(path, 'no labels were found beside it');
    references.set(path, { overlap: overlapOfTurns(labels.entries), scored: scoredTime.find(path)?.entries });
  }
  if (![...references.values()].some(({ overlap }) => overlap.length > 0)) {
    throw new InputError(folder, 'its labels hold no overlap to calibrate on');
  }
  return references;
}

async function score(model: Model<'overlap'>, references: Map<string, Reference>): Promise<Scored[]> {
  const bytes = encodeModel(model);
  const scored: Scored[] = [];
  for (const [path, reference] of references) {
    scored.push({ reference, analysis: await analyzeRecording(path, { model: bytes, channels: 'mix' }) });
  }
  return scored;
}

function fitScores(scored: Scored[]): Model<'overlap'>['calibration'] {
  const inputs: number[] = [];
  const labels: number[] = [];
  for (const { reference, analysis } of scored) {
    const { step, duration, frames } = analysis;
    const isOverlapped = labelFrames(reference.overlap, step, frames.overlap.length);
    const isScored = labelFrames(reference.scored ?? [{ start: 0, end: duration }], step, frames.overlap.length);
    for (const [frame, value] of frames.overlap.entries()) {
      if (!isScored[frame]) continue;
      inputs.push(logit(Math.min(Math.max(value, SCORE_MARGIN), 1 - SCORE_MARGIN)));
      labels.push(isOverlapped[frame]);
    }
  }
  return fitLogistic(inputs, labels);
}

function metricsAt(threshold: number, scored: Scored[]): Metrics {
  const evaluation = new Evaluation();
  for (const { reference, analysis } of scored) evaluation.add(reference, summarize(analysis, { threshold }));
  return evaluation.metrics();
}
