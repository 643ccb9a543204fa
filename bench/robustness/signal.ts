// Arithmetic on 16 kHz samples. The suite shares no rendering with the trainer, so that it cannot share its blind spots.

import { meanSquare } from '../../src/dsp/arrays.ts';
import { decibelsToPower } from '../../src/dsp/scales.ts';
import { lengthOf, union } from '../../src/timeline/spans.ts';
import type { Span } from '../../src/timeline/types.ts';

export const RATE = 16000;

const FRAME_SECONDS = 0.02;
const FADE_SAMPLES = 0.01 * RATE;
/** A frame is speech if it is within this many dB of the talker's loud frames. */
const ACTIVE_RANGE_DB = 28;
const SHORTEST_PAUSE_SECONDS = 0.12;
const SHORTEST_PHRASE_SECONDS = 0.1;

export const samplesIn = (seconds: number): number => Math.round(seconds * RATE);

export const within = (samples: Float32Array, { start, end }: Span): Float32Array =>
  samples.subarray(samplesIn(start), samplesIn(end));

export function withPower(samples: Float32Array, power: number): Float32Array {
  const gain = Math.sqrt(power / (meanSquare(samples) || 1));
  return samples.map((sample) => sample * gain);
}

/** Adds `sound` from `start` seconds on, as far as it fits, fading its ends so that cuts do not click. */
export function addAt(mix: Float32Array, sound: Float32Array, start: number): void {
  const offset = samplesIn(start);
  const length = Math.min(sound.length, mix.length - offset);
  for (let i = 0; i < length; i++) {
    mix[offset + i] += sound[i] * Math.min(1, i / FADE_SAMPLES, (length - i) / FADE_SAMPLES);
  }
}

/** The stretches of one clean talker's speech between pauses. */
export function findPhrases(samples: Float32Array): Span[] {
  const frames = Array.from({ length: Math.floor(samples.length / samplesIn(FRAME_SECONDS)) }, (_, index) => {
    const span = { start: index * FRAME_SECONDS, end: (index + 1) * FRAME_SECONDS };
    return { ...span, power: meanSquare(within(samples, span)) };
  });
  const loud = frames.map(({ power }) => power).sort((a, b) => b - a)[Math.floor(frames.length / 20)];
  const active = frames.filter(({ power }) => power > loud / decibelsToPower(ACTIVE_RANGE_DB));
  return union(active, SHORTEST_PAUSE_SECONDS).filter((phrase) => lengthOf(phrase) >= SHORTEST_PHRASE_SECONDS);
}
