import { scratch } from './scratch.ts';

const HOP = 240;
/** Longer than the period of a low voice. */
const SEARCH = 186;
/** The search first tries every sixth lag on every sixth sample, which is enough for the strong low harmonics. */
const COARSE = 6;
const RISE = Float32Array.from({ length: HOP }, (_, i) => Math.sin((Math.PI * (i + 0.5)) / (2 * HOP)) ** 2);

/** Samples at a clip's end that `stretch` reads only to join pieces smoothly. */
export const STRETCH_MARGIN = 2 * HOP + SEARCH + 2 * COARSE;

/** Makes a clip, less its margin, `length` samples long at the same pitch, by waveform-similarity overlap-add. */
export function stretch(clip: Float32Array, length: number): Float32Array {
  const stretched = scratch(length);
  const span = clip.length - STRETCH_MARGIN;
  let continuation = 0;
  for (let at = 0; at < length; at += HOP) {
    const earliest = Math.max(Math.floor((span * at) / length) - SEARCH / 2, COARSE);
    const rough = mostSimilar(clip, continuation, earliest, earliest + SEARCH, COARSE);
    const start = mostSimilar(clip, continuation, rough - 2, rough + 3, 1);
    for (let i = 0; i < Math.min(HOP, length - at); i++) {
      stretched[at + i] = (1 - RISE[i]) * clip[continuation + i] + RISE[i] * clip[start + i];
    }
    continuation = start + HOP;
  }
  return stretched;
}

function mostSimilar(clip: Float32Array, model: number, first: number, last: number, stride: number): number {
  let best = first;
  let bestMatch = -Infinity;
  for (let start = first; start <= last; start += stride) {
    let product = 0;
    let energy = 1e-9;
    for (let i = 0; i < HOP; i += COARSE) {
      product += clip[model + i] * clip[start + i];
      energy += clip[start + i] * clip[start + i];
    }
    const match = product / Math.sqrt(energy);
    if (match > bestMatch) {
      best = start;
      bestMatch = match;
    }
  }
  return best;
}
