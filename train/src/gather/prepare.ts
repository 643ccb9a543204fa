import { decibelsToGain } from '../../../src/dsp/scales.ts';
import { SAMPLE_RATE } from './transcode.ts';

const FRAME = SAMPLE_RATE / 50;
/** Shorter bursts at a clip's ends are the clicks that start and stop a recording. */
const MIN_VOICED_FRAMES = 4;
const MARGIN_FRAMES = 6;
const GAP_SAMPLES = 0.3 * SAMPLE_RATE;
const NEAR_SILENT_DB = -45;
/** Speech whose loud frames stand less than this above its quiet ones is buried in noise, or is not speech. */
const MIN_SPEECH_RANGE_DB = 18;
const LOUD_FRAME_DB = -18;
const MAX_PEAK = 0.95;

/** Makes one corpus file's samples from its clips. None come back if no clip is usable. */
export function prepare(kind: string, clips: Float32Array[], maxSeconds: number): Float32Array {
  const ready = clips.map((clip) => prepareClip(kind, clip)).filter((clip) => clip.length > 0);
  const starts: number[] = [];
  let end = -GAP_SAMPLES;
  for (const clip of ready) {
    if (end >= maxSeconds * SAMPLE_RATE) break;
    starts.push(end + GAP_SAMPLES);
    end += GAP_SAMPLES + clip.length;
  }
  const joined = new Float32Array(Math.max(end, 0));
  for (const [i, start] of starts.entries()) joined.set(ready[i] ?? [], start);
  return joined;
}

function prepareClip(kind: string, clip: Float32Array): Float32Array {
  if (kind === 'rooms') return amplify(clip, Infinity);
  const levels = frameLevels(clip);
  const sorted = levels.toSorted((a, b) => a - b);
  const quiet = sorted[Math.floor(0.05 * sorted.length)] ?? -Infinity;
  const loud = sorted[Math.floor(0.97 * sorted.length)] ?? -Infinity;
  const gain = decibelsToGain(LOUD_FRAME_DB - loud);
  if (kind === 'noise' || kind === 'music') return amplify(clip, gain);
  if (loud < NEAR_SILENT_DB || (kind === 'speech' && loud - quiet < MIN_SPEECH_RANGE_DB)) return new Float32Array();
  const threshold = Math.min(loud - 12, Math.max(loud - 30, quiet + 10));
  return amplify(trim(clip, levels, threshold), gain);
}

/** Each 20 ms frame's power, in dB of full scale. */
function frameLevels(clip: Float32Array): number[] {
  return Array.from({ length: Math.floor(clip.length / FRAME) }, (_, frame) => {
    let energy = 1e-9;
    for (const sample of clip.subarray(frame * FRAME, (frame + 1) * FRAME)) energy += sample * sample;
    return 10 * Math.log10(energy / FRAME);
  });
}

function trim(clip: Float32Array, levels: number[], threshold: number): Float32Array {
  const startsRun = (_: number, frame: number) =>
    levels.slice(frame, frame + MIN_VOICED_FRAMES).filter((level) => level > threshold).length === MIN_VOICED_FRAMES;
  const first = levels.findIndex(startsRun);
  if (first < 0) return new Float32Array();
  const last = levels.findLastIndex(startsRun) + MIN_VOICED_FRAMES;
  return clip.subarray(Math.max(first - MARGIN_FRAMES, 0) * FRAME, (last + MARGIN_FRAMES) * FRAME);
}

/** Applies the gain, or as much of it as does not clip. */
function amplify(clip: Float32Array, gain: number): Float32Array {
  const peak = clip.reduce((highest, sample) => Math.max(highest, Math.abs(sample)), 0);
  const safeGain = Math.min(gain, MAX_PEAK / peak);
  return peak > 0 ? clip.map((sample) => sample * safeGain) : new Float32Array();
}
