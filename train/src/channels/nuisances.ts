// Sounds on a headset that are not its wearer's speech. Each has an RMS of 1.
import { PREFERRED_RATE as RATE } from '../../../src/defaults.ts';
import { rootMeanSquare } from '../../../src/dsp/arrays.ts';
import type { Random } from '../../../src/random.ts';

export function normalised(samples: Float32Array): Float32Array {
  const gain = 1 / (rootMeanSquare(samples) || 1);
  return samples.map((sample) => gain * sample);
}

/** White noise through a resonance, under an envelope over 0 to 1. */
function burst(seconds: number, hertz: number, width: number, envelope: (time: number) => number, random: Random) {
  const samples = new Float32Array(Math.floor(seconds * RATE));
  const radius = Math.exp((-Math.PI * width) / RATE);
  const turn = 2 * radius * Math.cos((2 * Math.PI * hertz) / RATE);
  for (let i = 0, last = 0, before = 0; i < samples.length; i++) {
    [last, before] = [random.uniform(-1, 1) * envelope(i / samples.length) + turn * last - radius ** 2 * before, last];
    samples[i] = last;
  }
  return normalised(samples);
}

/** Air from the mouth or nose, which hisses, or rumbles where it hits the microphone. */
export function breath(random: Random): Float32Array {
  const hertz = random.chance(0.5) ? random.logUniform(40, 300) : random.logUniform(500, 3500);
  const skew = random.logUniform(0.3, 1.5);
  const envelope = (time: number) => Math.sin(Math.PI * time ** skew) ** 2;
  return burst(random.logUniform(0.15, 1.5), hertz, hertz * random.logUniform(0.4, 3), envelope, random);
}

export const knock = (random: Random): Float32Array =>
  burst(
    random.logUniform(0.03, 0.3),
    random.logUniform(80, 2500),
    random.logUniform(40, 1500),
    (time) => Math.exp(-8 * time),
    random,
  );

/** Adds sounds at random times, on average `rate` a second, each at the gain that `gainOf` draws. */
export function scatter(
  into: Float32Array,
  rate: number,
  draw: () => Float32Array,
  gainOf: () => number,
  random: Random,
): void {
  const wait = () => Math.floor((-Math.log(1 - random.uniform()) * RATE) / rate);
  for (let start = wait(); start < into.length; start += wait()) {
    const [sound, gain] = [draw(), gainOf()];
    for (let i = 0; i < sound.length && start < into.length; i++) into[start++] += gain * sound[i];
  }
}
