import { Random } from '../../../src/random.ts';
import { EXAMPLE_SAMPLES } from './timing.ts';

const whiteSource = new Random(0);
const WHITE = Float32Array.from({ length: 8 * EXAMPLE_SAMPLES }, () => whiteSource.normal());

/** An example's length of Gaussian noise, cut from one fixed stretch. It is a view, so it must not be changed. */
export function whiteNoise(random: Random): Float32Array {
  const start = random.below(WHITE.length - EXAMPLE_SAMPLES);
  return WHITE.subarray(start, start + EXAMPLE_SAMPLES);
}
