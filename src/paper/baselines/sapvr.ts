import { BINS } from '../../dsp/spectrogram.ts';
import { Workspace } from '../../kernels/workspace.ts';
import type { Feature } from '../windowed/detector.ts';
import { type FrameRows, mapRows, powerSpectra } from '../windowed/frames.ts';

/** Long enough to resolve the harmonics of a low voice. */
const WINDOW_SECONDS = 0.064;
/** Lags of 15.6 Hz, which reach a pitch of 484 Hz. */
const LAGS = 32;

/** The log of the highest peak after lag 0 over the deepest valley before it, and 0 where there is no peak. */
function peakToValley(correlation: Float32Array): number {
  let peak = 1;
  while (peak + 1 < LAGS && correlation[peak + 1] < correlation[peak]) peak++;
  for (let lag = peak + 1; lag < LAGS; lag++) if (correlation[lag] > correlation[peak]) peak = lag;
  let valley = correlation[peak];
  for (let lag = 1; lag < peak; lag++) valley = Math.min(valley, correlation[lag]);
  return valley > 0 ? Math.log(correlation[peak] / valley) : 0;
}

/** The ratio says something about voiced frames only, so each frame is weighted by its power. */
function weightedRatios(): FrameRows {
  const workspace = new Workspace();
  const [spectrumAddress, correlationAddress] = [workspace.reserve((BINS + LAGS) * 4), workspace.reserve(LAGS * 4)];
  const [spectrum, correlation] = [workspace.floats(spectrumAddress, BINS), workspace.floats(correlationAddress, LAGS)];
  return mapRows(powerSpectra(WINDOW_SECONDS), (power) => {
    spectrum.set(power);
    workspace.kernels.squareRoots(spectrumAddress, BINS);
    workspace.kernels.autocorrelate(spectrumAddress, BINS, LAGS, correlationAddress);
    return [correlation[0] * peakToValley(correlation), correlation[0]];
  });
}

/** One voice's harmonics make the spectrum's autocorrelation periodic. A second voice lowers its peak-to-valley ratio. */
export const sapvr: Feature = {
  measure: weightedRatios,
  ofWindow: (means) => means[0] / means[1],
  calibration: { centre: 0.674, spread: -0.42 },
};
