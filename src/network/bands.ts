import { BINS } from '../dsp/spectrogram.ts';

/** Bins that are bands of their own, 62 to 1781 Hz, so that the harmonics of two voices stay apart. */
const FIRST_SINGLE_BIN = 2;
const LAST_SINGLE_BIN = 57;
const TRIANGLES = 40;

export const SINGLE_BANDS = { firstBin: FIRST_SINGLE_BIN, count: LAST_SINGLE_BIN - FIRST_SINGLE_BIN + 1 };
export const BANDS = SINGLE_BANDS.count + TRIANGLES;

/** A weighted mean of consecutive bins. */
export interface Band {
  firstBin: number;
  weights: number[];
}

/** The single bins, then triangles whose corners are log-spaced from the last of them to half the sample rate. */
export function designBands(): Band[] {
  const corner = (index: number) => LAST_SINGLE_BIN * ((BINS - 1) / LAST_SINGLE_BIN) ** (index / (TRIANGLES + 1));
  const bands: Band[] = [];
  for (let bin = FIRST_SINGLE_BIN; bin <= LAST_SINGLE_BIN; bin++) bands.push({ firstBin: bin, weights: [1] });
  for (let index = 0; index < TRIANGLES; index++)
    bands.push(triangle(corner(index), corner(index + 1), corner(index + 2)));
  return bands;
}

function triangle(low: number, top: number, high: number): Band {
  const firstBin = Math.floor(low) + 1;
  const heights: number[] = [];
  for (let bin = firstBin; bin < high; bin++)
    heights.push(Math.min((bin - low) / (top - low), (high - bin) / (high - top)));
  const area = heights.reduce((sum, height) => sum + height);
  return { firstBin, weights: heights.map((height) => height / area) };
}
