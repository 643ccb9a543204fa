import { readMono } from '../../src/audio/read.ts';
import { decibelsToGain } from '../../src/dsp/scales.ts';
import { Random } from '../../src/random.ts';
import { intersect, totalSeconds } from '../../src/timeline/spans.ts';
import { SAMPLE } from './data.ts';

export const RATE = 16000;
export const conversation = await readMono(SAMPLE, RATE);

// Stretches of the sample in which one person speaks alone.
const ADA = conversation.subarray(0.4 * RATE, 4.2 * RATE);
const BEN = conversation.subarray(4.7 * RATE, 9.5 * RATE);

function track(words, starts, seconds) {
  const samples = new Float32Array(seconds * RATE);
  for (const start of starts) samples.set(words, start * RATE);
  return samples;
}

/** Two dry voices, after `alone` seconds in which only Ada speaks. Ben comes in on Ada, and then Ada on Ben. */
export function twoVoices(alone = 0) {
  const monologue = Array.from({ length: alone / 5 }, (_, index) => 5 * index);
  const at = (...times) => times.map((time) => time + alone);
  return {
    ada: track(ADA, [...monologue, ...at(0.5, 11, 23)], alone + 28),
    ben: track(BEN, at(5, 13, 20), alone + 28),
    overlap: [
      { start: alone + 13, end: alone + 14.8 },
      { start: alone + 23, end: alone + 24.8 },
    ],
  };
}

/** Each says their words once, and Ben's first 1.3 s fall on Ada's last. */
export const exchange = { ada: track(ADA, [2], 12), ben: track(BEN, [4.5], 12), overlap: [{ start: 4.5, end: 5.8 }] };

export const sum = (...parts) => parts.reduce((total, part) => total.map((sample, i) => sample + part[i]));

/** A copy at another level, later or, with negative seconds, earlier. */
export function leak(samples, decibels, seconds = 0) {
  const [shift, gain] = [Math.round(seconds * RATE), decibelsToGain(decibels)];
  const copy = new Float32Array(samples.length);
  for (let n = Math.max(0, shift); n < samples.length + Math.min(0, shift); n++) copy[n] = gain * samples[n - shift];
  return copy;
}

export function withHiss(samples, seed) {
  const random = new Random(seed);
  return samples.map((sample) => sample + random.uniform(-3e-4, 3e-4));
}

/** Each voice on its own channel, with bleed and an echo of the other. */
export const callOf = ({ ada, ben }) =>
  [sum(ada, leak(ben, -20, 0.003), leak(ben, -18, 0.25)), sum(ben, leak(ada, -20, 0.003))].map(withHiss);

export const f1 = (found, truth) => (2 * totalSeconds(intersect(found, truth))) / totalSeconds([...found, ...truth]);
