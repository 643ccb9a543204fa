import { splitRows } from '../../dsp/arrays.ts';
import type { Feature } from '../windowed/detector.ts';
import { HOP_LENGTH } from '../windowed/frames.ts';

function moments(frame: Float32Array): [second: number, fourth: number] {
  let second = 0;
  let fourth = 0;
  for (let n = 0; n < frame.length; n++) {
    const square = frame[n] * frame[n];
    second += square;
    fourth += square * square;
  }
  return [second / frame.length, fourth / frame.length];
}

/** A sum of voices is nearer to Gaussian than one voice, so the kurtosis of the samples falls in overlap. */
export const kurtosis: Feature = {
  measure: () => ({ lookAhead: 0, push: (samples) => splitRows(samples, HOP_LENGTH).map(moments), flush: () => [] }),
  // Kurtosis has a long tail, and its logarithm is near enough to normal to be calibrated.
  ofWindow: (means) => Math.log(means[1] / means[0] ** 2),
  calibration: { centre: 1.7, spread: -0.492 },
};
