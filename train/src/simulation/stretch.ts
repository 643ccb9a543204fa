const HOP = 200;
/** Longer than the period of a low voice. */
const SEARCH = 200;
const RISE = Float32Array.from({ length: HOP }, (_, i) => Math.sin((Math.PI * (i + 0.5)) / (2 * HOP)) ** 2);

/** Draws a clip out to `length` samples at the same pitch, by waveform-similarity overlap-add. */
export function stretch(clip: Float32Array, length: number): Float32Array {
  const stretched = new Float32Array(length);
  const lastStart = clip.length - 2 * HOP;
  if (lastStart < SEARCH) return stretched;

  let continuation = 0;
  for (let at = 0; at + HOP <= length; at += HOP) {
    const earliest = Math.floor(((lastStart - SEARCH) * at) / length);
    const start = mostSimilar(clip, continuation, earliest);
    for (let i = 0; i < HOP; i++)
      stretched[at + i] = (1 - RISE[i]) * clip[continuation + i] + RISE[i] * clip[start + i];
    continuation = start + HOP;
  }
  return stretched;
}

function mostSimilar(clip: Float32Array, model: number, earliest: number): number {
  let best = earliest;
  let bestMatch = -Infinity;
  for (let start = earliest; start <= earliest + SEARCH; start++) {
    let product = 0;
    let energy = 1e-9;
    for (let i = 0; i < HOP; i += 4) {
      product += clip[model + i] * clip[start + i];
      energy += clip[start + i] * clip[start + i];
    }
    const match = product / Math.sqrt(energy);
    if (match > bestMatch) [best, bestMatch] = [start, match];
  }
  return best;
}
