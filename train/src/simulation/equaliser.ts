import type { Random } from '../../../src/random.ts';
import { RATE } from './timing.ts';

/** b0, b1, b2, a1, a2 */
type Biquad = [number, number, number, number, number];
export type Equaliser = [Biquad, Biquad, Biquad];

/** The peaking filter of Bristow-Johnson's Audio EQ Cookbook. */
function peak(hertz: number, decibels: number, q: number): Biquad {
  const angle = (2 * Math.PI * hertz) / RATE;
  const amplitude = 10 ** (decibels / 40);
  const alpha = Math.sin(angle) / (2 * q);
  const a0 = 1 + alpha / amplitude;
  const middle = (-2 * Math.cos(angle)) / a0;
  return [(1 + alpha * amplitude) / a0, middle, (1 - alpha * amplitude) / a0, middle, (1 - alpha / amplitude) / a0];
}

/** Broad bumps in the bass, the middle and the treble, with the given standard deviation in dB. */
export function randomEqualiser(random: Random, deviation: number): Equaliser {
  const bump = (low: number, high: number) =>
    peak(random.logUniform(low, high), random.normal(0, deviation), random.logUniform(0.4, 1.5));
  return [bump(80, 350), bump(400, 2000), bump(2000, 7000)];
}

/** Takes out the formants, as closed lips do. */
export function humEqualiser(random: Random): Equaliser {
  const cut = random.uniform(14, 26);
  return [peak(250, 3, 1), peak(random.uniform(700, 1100), -cut, 0.9), peak(3500, -cut, 0.4)];
}

/** Filters in place. One loop for the three sections lets the processor run them side by side. */
export function equalise(clip: Float32Array, equaliser: Equaliser): Float32Array {
  const [[a0, a1, a2, a3, a4], [b0, b1, b2, b3, b4], [c0, c1, c2, c3, c4]] = equaliser;
  let aNext = 0;
  let aLater = 0;
  let bNext = 0;
  let bLater = 0;
  let cNext = 0;
  let cLater = 0;
  for (let i = 0; i < clip.length; i++) {
    // The offset keeps the state out of the subnormal numbers, which are slow.
    const x = clip[i] + 1e-20;
    const a = a0 * x + aNext;
    aNext = a1 * x + aLater - a3 * a;
    aLater = a2 * x - a4 * a;
    const b = b0 * a + bNext;
    bNext = b1 * a + bLater - b3 * b;
    bLater = b2 * a - b4 * b;
    const c = c0 * b + cNext;
    cNext = c1 * b + cLater - c3 * c;
    cLater = c2 * b - c4 * c;
    clip[i] = c;
  }
  return clip;
}
