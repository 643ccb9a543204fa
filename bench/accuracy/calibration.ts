import { labelFrames } from '../../src/timeline/frames.ts';
import type { Trial } from './figures.ts';

export const CALIBRATION_BINS = 10;

export interface CalibrationBin {
  seconds: number;
  /** The share of these frames that is overlapped. For a calibrated detector it is their mean score. */
  overlapped: number;
}

/** Sorts the scored frames into equal ranges of score. */
export function calibrate(trials: readonly Trial[]): CalibrationBin[] {
  const bins = Array.from({ length: CALIBRATION_BINS }, () => ({ seconds: 0, overlappedSeconds: 0 }));
  for (const { truth, result } of trials) {
    if (!result.scores) continue;
    const { step, values } = result.scores;
    const isOverlapped = labelFrames(truth.overlap, step, values.length);
    const isScored = truth.scored && labelFrames(truth.scored, step, values.length);
    for (const [frame, score] of values.entries()) {
      if (isScored && !isScored[frame]) continue;
      const bin = bins[Math.min(Math.floor(score * CALIBRATION_BINS), CALIBRATION_BINS - 1)];
      bin.seconds += step;
      bin.overlappedSeconds += step * isOverlapped[frame];
    }
  }
  return bins.map(({ seconds, overlappedSeconds }) => ({ seconds, overlapped: overlappedSeconds / seconds }));
}
