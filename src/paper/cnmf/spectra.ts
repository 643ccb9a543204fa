import { BINS } from '../../dsp/spectrogram.ts';
import { type FrameRows, mapRows, powerSpectra } from '../windowed/frames.ts';

const WINDOW_SECONDS = 0.025;
/** The even bins, 31.25 Hz apart. The window is short enough for them to hold everything. */
export const CNMF_BINS = (BINS + 1) / 2;

/** The X of eq. 1, a row per frame. */
export function magnitudeSpectra(): FrameRows<Float32Array> {
  return mapRows(powerSpectra(WINDOW_SECONDS), (power) => {
    for (let k = 0; k < CNMF_BINS; k++) power[k] = Math.sqrt(power[2 * k]);
    return power.subarray(0, CNMF_BINS);
  });
}
