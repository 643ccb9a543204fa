// Examples for the speaker network. Seven talkers speak in turn, and each is heard again in another example of the
// same chunk: with other words, and beside other people.
import { greatest } from 'd3-array';
import { decibelsToGain } from '../../../src/dsp/scales.ts';
import { SINGLE_BANDS } from '../../../src/network/bands.ts';
import { extractFeatures } from '../../../src/network/clip-features.ts';
import { BANDS, PLANES } from '../../../src/network/features.ts';
import type { Random } from '../../../src/random.ts';
import { dot } from '../../../src/speakers/vectors.ts';
import type { FrameRange } from '../../../src/timeline/frames.ts';
import { addEvents } from './background.ts';
import { transmit } from './channel.ts';
import type { Corpus, Speaker } from './corpus.ts';
import { equalise, randomEqualiser } from './equaliser.ts';
import type { SimulationSettings } from './settings.ts';
import { fade, play } from './sound.ts';
import { type Place, Stage } from './stage.ts';
import {
  CHUNK_EXAMPLES,
  EXAMPLE_CROPS,
  EXAMPLE_FRAMES,
  EXAMPLE_STEPS,
  EXAMPLE_TARGETS,
  FRAME,
  TALKERS,
  toFrames,
} from './timing.ts';

/** The talkers in these positions overlap with the next. An example's crops are its talkers alone, then these overlaps. */
export const OVERLAPPING = [1, 4];
const HALF_CHUNK = CHUNK_EXAMPLES / 2;
/** A voice at another speed is another talker. */
const SPEEDS = [0.88, 0.94, 1, 1, 1.06, 1.12];
/** Two crops that share few words need this much of a voice. */
const LEAST_VOICE_FRAMES = toFrames(2.6);
/** Random voices are too easily told apart. So each member of a group is, among so many, the most like its first. */
const ALIKE = { group: 7, among: 100 };
const STEP_FRAMES = EXAMPLE_FRAMES / EXAMPLE_STEPS;
/** The standard deviation of the pitch between a talker's crops, as a ratio. Talk ranges wider than reading does. */
const PITCH_SPREAD = 0.09;
/** Bands on each side in the mean that takes the harmonics out of a spectrum. */
const ENVELOPE_REACH = 4;

interface Part {
  voice: Speaker;
  speed: number;
  /** Which half of the voice is heard: 0 or 1. */
  half: number;
}

/** Who has this position in this example of a chunk. */
export const talkerAt = (example: number, position: number): number =>
  example < HALF_CHUNK ? example * TALKERS + position : position * HALF_CHUNK + example - HALF_CHUNK;

/** The talkers of each example in a chunk. */
export function drawLineUps(corpus: Corpus, random: Random): Part[][] {
  const drawn: Omit<Part, 'half'>[] = [];
  const draw = (): Speaker => {
    for (let tries = 0; ; tries++) {
      const voice = random.pick(random.pick(corpus.voices));
      const isNew = drawn.every((talker) => talker.voice !== voice);
      // A small corpus has to repeat itself.
      if ((isNew && voice.levels.length >= LEAST_VOICE_FRAMES) || tries > 100) return voice;
    }
  };
  while (drawn.length < HALF_CHUNK * TALKERS) {
    const speed = random.pick(SPEEDS);
    const first = draw();
    drawn.push({ voice: first, speed });
    const { print } = first;
    if (!print) continue;
    const likeness = (voice: Speaker) => (voice.person === first.person ? -1 : dot(print, voice.print as Float32Array));
    for (let member = 1; member < ALIKE.group; member++) {
      const voice = greatest(Array.from({ length: ALIKE.among }, draw), likeness) as Speaker;
      drawn.push({ voice, speed });
    }
  }
  const talkers = random.shuffled(drawn.slice(0, HALF_CHUNK * TALKERS));
  return Array.from({ length: CHUNK_EXAMPLES }, (_, example) =>
    Array.from({ length: TALKERS }, (_, position) => ({
      ...talkers[talkerAt(example, position)],
      half: Math.floor(example / HALF_CHUNK),
    })),
  );
}

/**
 * `line` draws the microphone and the line. The targets are [crop][step], with 1 where the step belongs to the crop, and
 * then each talker's identity.
 */
export function playLineUp(
  parts: Part[],
  corpus: Corpus,
  place: Place,
  random: Random,
  settings: SimulationSettings,
  line: Random,
): { features: Int16Array; targets: Float32Array } {
  const { alone, together } = drawCrops(random);
  const stage = new Stage(place, random, settings);
  for (const [position, part] of parts.entries()) {
    const from = together[OVERLAPPING.indexOf(position - 1)]?.from ?? alone[position].from;
    const to = together[OVERLAPPING.indexOf(position)]?.to ?? alone[position].to;
    const clip = equalise(speak(part, to - from, random), randomEqualiser(random, 2));
    stage.add(clip, from * FRAME, decibelsToGain(random.normal(0, 4)), stage.newPosition());
  }
  addEvents(stage, corpus, random, settings);
  const features = extractFeatures(transmit(stage.spectrum(), line, settings));
  // The second plane is relative to whoever spoke before, so this network does without it.
  for (let i = 1; i < features.length; i += PLANES) features[i] = 0;
  for (const crop of alone) if (random.chance(0.5)) movePitch(features, crop, Math.exp(random.normal(0, PITCH_SPREAD)));

  const targets = new Float32Array(EXAMPLE_TARGETS.speakers);
  for (const [crop, { from, to }] of [...alone, ...together].entries()) {
    targets.fill(1, crop * EXAMPLE_STEPS + from / STEP_FRAMES, crop * EXAMPLE_STEPS + to / STEP_FRAMES);
  }
  const identities = parts.map(({ voice, speed }) => voice.person * SPEEDS.length + SPEEDS.indexOf(speed));
  targets.set(identities, EXAMPLE_CROPS * EXAMPLE_STEPS);
  return { features, targets };
}

/** Cuts an example into about 1.5 s for each talker alone, and half of that for each overlap. */
function drawCrops(random: Random): Record<'alone' | 'together', FrameRange[]> {
  const kinds = Array.from({ length: TALKERS }, (_, position) =>
    OVERLAPPING.includes(position) ? (['alone', 'together'] as const) : (['alone'] as const),
  ).flat();
  const lengths = kinds.map((kind) => random.uniform(0.7, 1.3) * (kind === 'alone' ? 1 : 0.5));
  const total = lengths.reduce((sum, length) => sum + length);
  const crops = { alone: [] as FrameRange[], together: [] as FrameRange[] };
  let reached = 0;
  const frame = () => STEP_FRAMES * Math.round((EXAMPLE_STEPS * reached) / total);
  for (const [index, kind] of kinds.entries()) {
    const from = frame();
    reached += lengths[index];
    crops[kind].push({ from, to: frame() });
  }
  return crops;
}

/** Of a few stretches in the part's half of its voice, the one with the most speech. */
function speak({ voice, speed, half }: Part, frames: number, random: Random): Float32Array {
  const { speaking } = voice;
  const needed = Math.ceil(frames * speed);
  const room = Math.max(0, (speaking.length >> 1) - needed);
  const first = half * Math.max(0, speaking.length - needed - room);
  const speechFrom = (start: number) => speaking.subarray(start, start + needed).reduce((sum, flag) => sum + flag, 0);
  const [start] = Array.from({ length: 3 }, () => first + random.below(room)).sort(
    (a, b) => speechFrom(b) - speechFrom(a),
  );
  return fade(play(voice, start * FRAME, frames * FRAME, speed), 2 * FRAME, 3 * FRAME);
}

/** Moves the harmonics by `ratio` and leaves the formants, in the bands that are single bins. */
function movePitch(features: Int16Array, { from, to }: FrameRange, ratio: number): void {
  const { count, firstBin } = SINGLE_BANDS;
  const [sums, harmonics] = [new Float32Array(count + 1), new Float32Array(count + 1)];
  for (let frame = from; frame < to; frame++) {
    const at = frame * BANDS * PLANES;
    for (let band = 0; band < count; band++) sums[band + 1] = sums[band] + features[at + band * PLANES];
    for (let band = 0; band < count; band++) {
      const low = Math.max(0, band - ENVELOPE_REACH);
      const high = Math.min(count, band + ENVELOPE_REACH + 1);
      harmonics[band] = features[at + band * PLANES] - (sums[high] - sums[low]) / (high - low);
    }
    for (let band = 0; band < count; band++) {
      const source = Math.min(Math.max((band + firstBin) / ratio - firstBin, 0), count - 1);
      const below = Math.floor(source);
      const moved = harmonics[below] + (source - below) * (harmonics[below + 1] - harmonics[below]);
      features[at + band * PLANES] += moved - harmonics[band];
    }
  }
}
