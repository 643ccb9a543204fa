// Real recordings as examples: labelled conversations, and recordings of one talker.
import { readMono } from '../../../src/audio/read.ts';
import { analyzeRecording } from '../../../src/detect/analyze.ts';
import { CLASSES } from '../../../src/network/shape.ts';
import type { Random } from '../../../src/random.ts';
import { labelFrames } from '../../../src/timeline/frames.ts';
import { spansBySpeaker } from '../../../src/timeline/spans.ts';
import type { Labelled } from '../labelled.ts';
import { transmit } from './channel.ts';
import { wholeExample } from './fourier.ts';
import { scratch } from './scratch.ts';
import type { SimulationSettings } from './settings.ts';
import { type Sound, soundOf } from './sound.ts';
import { NOT_SEVERAL, targetsOf } from './targets.ts';
import { EXAMPLE_LABELS, EXAMPLE_SAMPLES, LABEL_STEP, RATE } from './timing.ts';

export interface Recording extends Sound {
  /** [20 ms frame][class] */
  targets: Float32Array;
  /** Frames that the model at the start gets wrong. */
  mistakes: number[];
}

/** From the first score on, a frame is a false alarm. From the second, in a recording with listeners, it may be right. */
const SCORES = { mistaken: 0.15, doubtful: 0.6 };
const AS_LABELLED = { labels: [{ widening: 0, gap: 0, weight: 1 }], falseAlarmWeight: 0 };
const DOUBT_FRAMES = 25;
const LABEL_SAMPLES = EXAMPLE_SAMPLES / EXAMPLE_LABELS;

export async function readRecording({
  path,
  turns,
  scored,
  hasListeners,
  model,
}: Labelled & { model: Uint8Array }): Promise<Recording> {
  const samples = await readMono(path, RATE);
  const count = Math.floor(samples.length / LABEL_SAMPLES);
  const targets = new Float32Array(new SharedArrayBuffer(4 * count * CLASSES));
  const isUsable = scored ? labelFrames(scored, LABEL_STEP, count) : new Uint8Array(count).fill(1);
  const mistakes: number[] = [];
  if (turns) {
    targets.set(targetsOf([...spansBySpeaker(turns).values()], AS_LABELLED, count));
  } else {
    const { overlap } = (await analyzeRecording({ samples, sampleRate: RATE }, { model })).frames;
    for (let frame = 0; frame < count; frame++) {
      targets.set(NOT_SEVERAL, frame * CLASSES);
      if (overlap[frame] >= SCORES.mistaken) mistakes.push(frame);
      if (hasListeners && overlap[frame] >= SCORES.doubtful)
        isUsable.fill(0, Math.max(0, frame - DOUBT_FRAMES), frame + DOUBT_FRAMES);
    }
  }
  for (let frame = 0; frame < count; frame++)
    if (!isUsable[frame]) targets.fill(0, frame * CLASSES, (frame + 1) * CLASSES);
  return { ...soundOf(samples), targets, mistakes: mistakes.filter((frame) => isUsable[frame]) };
}

/** A stretch of a recording, often around a mistake, and half the time over another microphone or line. */
export function excerptOf(recording: Recording, random: Random, settings: SimulationSettings) {
  const { mistakes, gain } = recording;
  const last = Math.max(0, recording.targets.length / CLASSES - EXAMPLE_LABELS);
  const isMined = mistakes.length > 0 && random.chance(settings.mining);
  const first = isMined
    ? Math.min(Math.max(random.pick(mistakes) - random.below(EXAMPLE_LABELS), 0), last)
    : random.below(last + 1);
  const targets = new Float32Array(EXAMPLE_LABELS * CLASSES);
  targets.set(recording.targets.subarray(first * CLASSES).subarray(0, targets.length));
  const padded = scratch(wholeExample.size);
  const source = recording.samples.subarray(first * LABEL_SAMPLES).subarray(0, EXAMPLE_SAMPLES);
  for (let i = 0; i < source.length; i++) padded[i] = gain * source[i];
  const samples = random.chance(0.5)
    ? transmit(wholeExample.forward(padded), random, settings)
    : padded.subarray(0, EXAMPLE_SAMPLES);
  return { samples, targets };
}
