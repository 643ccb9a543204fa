import { decibelsToGain } from '../../../src/dsp/scales.ts';
import type { Random } from '../../../src/random.ts';
import { scratch } from './scratch.ts';
import { FRAME } from './timing.ts';

/** A decoded recording, in memory that all threads share. */
export interface Sound {
  samples: Int16Array;
  /** Brings the loud parts to an RMS of 1. */
  gain: number;
  /** Each frame's level in dB, where the loud parts are at 0. */
  levels: Int8Array;
}

export function percentile(levels: Float32Array | Int8Array, share: number): number {
  return levels.slice().sort()[Math.floor(share * (levels.length - 1))];
}

export function soundOf(audio: Float32Array): Sound {
  const frames = Math.floor(audio.length / FRAME);
  const samples = new Int16Array(new SharedArrayBuffer(2 * frames * FRAME));
  const decibels = new Float32Array(frames);
  let peak = 1e-9;
  for (let i = 0; i < samples.length; i++) peak = Math.max(peak, Math.abs(audio[i]));
  const scale = 32767 / peak;
  // A high-pass at about 80 Hz keeps rumble and DC out of the levels.
  let passed = 0;
  let previous = 0;
  for (let frame = 0; frame < frames; frame++) {
    let energy = 1;
    for (let i = frame * FRAME; i < (frame + 1) * FRAME; i++) {
      const sample = scale * audio[i];
      samples[i] = Math.floor(sample + 0.5);
      passed = 0.97 * passed + sample - previous;
      previous = sample;
      energy += passed * passed;
    }
    decibels[frame] = 10 * Math.log10(energy / FRAME);
  }
  const top = percentile(decibels, 0.98);
  const audible = decibels.filter((level) => level > top - 30);
  const loud = percentile(audible, 0.75);
  const levels = new Int8Array(new SharedArrayBuffer(frames));
  levels.set(decibels.map((level) => Math.round(Math.max(level - loud, -100))));
  return { samples, gain: decibelsToGain(-loud), levels };
}

/** `length` samples from `start` on, played `speed` times as fast (cubic interpolation), looping at the end. */
export function play({ samples, gain }: Sound, start: number, length: number, speed = 1): Float32Array {
  const clip = scratch(length);
  const last = samples.length - 3;
  let position = Math.max(start % last, 1);
  for (let i = 0; i < length; i++, position += speed) {
    if (position >= last) position = 1;
    const at = position | 0;
    const t = position - at;
    const before = samples[at - 1];
    const left = samples[at];
    const right = samples[at + 1];
    const after = samples[at + 2];
    const curve = 2 * before - 5 * left + 4 * right - after + t * (3 * (left - right) + after - before);
    clip[i] = gain * (left + 0.5 * t * (right - before + t * curve));
  }
  return clip;
}

/** A random loud frame, so that a short cut from a sparse recording is not silence. */
export function loudFrame({ levels }: Sound, random: Random): number {
  const candidates = Array.from({ length: 6 }, () => random.below(levels.length));
  return candidates.reduce((best, frame) => (levels[frame] > levels[best] ? frame : best));
}

export function fade(clip: Float32Array, inSamples: number, outSamples: number): Float32Array {
  const rise = Math.min(inSamples, clip.length >> 1);
  const fall = Math.min(outSamples, clip.length >> 1);
  for (let i = 0; i < rise; i++) clip[i] *= i / rise;
  for (let i = 0; i < fall; i++) clip[clip.length - 1 - i] *= i / fall;
  return clip;
}

/** Adds the part of `clip` that falls inside `target`. */
export function addInto(target: Float32Array, clip: Float32Array, offset: number, gain: number): void {
  const end = Math.min(clip.length, target.length - offset);
  for (let i = Math.max(0, -offset); i < end; i++) target[offset + i] += gain * clip[i];
}

export function rms(clip: Float32Array): number {
  let energy = 1e-20;
  for (let i = 0; i < clip.length; i++) energy += clip[i] * clip[i];
  return Math.sqrt(energy / clip.length);
}
