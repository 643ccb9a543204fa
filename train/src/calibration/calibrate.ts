import { analyzeRecording } from '../../../src/detect/analyze.ts';
import { summarize } from '../../../src/detect/summarize.ts';
import { logit } from '../../../src/dsp/scales.ts';
import { InputError } from '../../../src/errors.ts';
import type { Reference } from '../../../src/evaluation/metrics.ts';
import { ThresholdSearch } from '../../../src/evaluation/threshold.ts';
import { decodeModel, encodeModel, type Model } from '../../../src/network/model.ts';
import type { StoredFile } from '../../../src/stored-file.ts';
import type { Analysis } from '../../../src/timeline/analysis.ts';
import { labelFrames } from '../../../src/timeline/frames.ts';
import { conversationsIn, type Labelled, referenceOf } from '../labelled.ts';
import { fitLogistic } from './logistic.ts';

/** Scores below this are all alike to a user, and would tilt the fit if they kept their spread. */
const SCORE_MARGIN = 1e-3;

interface Scored {
  reference: Reference;
  analysis: Analysis;
}

/** Makes scores into probabilities on real recordings, and picks the threshold that finds as much as the labels hold. */
export async function calibrate(file: StoredFile, folder: string): Promise<Model<'overlap'>> {
  const raw = { ...decodeModel(file, 'overlap'), calibration: { slope: 1, offset: 0 } };
  const recordings = conversationsIn(folder);
  const model = { ...raw, calibration: fitScores(await score(raw, recordings)) };

  const search = new ThresholdSearch();
  for (const { reference, analysis } of await score(model, recordings)) {
    search.add(reference, analysis, (threshold) => summarize(analysis, { threshold }).segments);
  }
  const fitted = search.fit();
  if (!fitted) throw new InputError(folder, 'its labels hold no overlap in the scored time');
  const { amount, precision, recall } = fitted;
  return {
    ...model,
    threshold: amount.threshold,
    presets: { precision: precision.threshold, recall: recall.threshold },
  };
}

async function score(model: Model<'overlap'>, recordings: readonly Labelled[]): Promise<Scored[]> {
  const bytes = encodeModel(model);
  const scored: Scored[] = [];
  for (const recording of recordings) {
    scored.push({
      reference: referenceOf(recording),
      analysis: await analyzeRecording(recording.path, { model: bytes, channels: 'mix' }),
    });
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
