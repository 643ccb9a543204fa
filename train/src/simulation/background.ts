// Everything in an example that is not its speakers' speech. Levels are in dB against the speech.

import { decibelsToGain } from '../../../src/dsp/scales.ts';
import type { Random } from '../../../src/random.ts';
import type { Corpus } from './corpus.ts';
import { equalise, randomEqualiser } from './equaliser.ts';
import { scratch } from './scratch.ts';
import type { SimulationSettings } from './settings.ts';
import { addInto, fade, loudFrame, play, rms, type Sound } from './sound.ts';
import type { Stage } from './stage.ts';
import { EXAMPLE_SAMPLES, FRAME, RATE } from './timing.ts';
import { tones } from './tones.ts';
import { whiteNoise } from './white-noise.ts';

const anyOf = (sets: Sound[][], random: Random) => random.pick(random.pick(sets));

/** Hiss, and at times a recorded noise, music or a crowd, for the whole of an example. */
export function backgroundOf(corpus: Corpus, random: Random, settings: SimulationSettings): Float32Array {
  const background = scratch(EXAMPLE_SAMPLES);
  const add = (clip: Float32Array, loudest: number, quietest: number) =>
    addInto(background, clip, 0, decibelsToGain(random.uniform(quietest, loudest)) / rms(clip));
  const addRecorded = (sets: Sound[][], share: number, loudest: number, quietest: number) => {
    if (sets.length > 0 && random.chance(share)) add(bed(anyOf(sets, random), random), loudest, quietest);
  };
  add(colouredNoise(random), -15, -62);
  addRecorded(corpus.noise, settings.noise, -8, -38);
  addRecorded(corpus.music, settings.music, -4, -26);
  if (random.chance(settings.babble)) add(babble(corpus, random), -17, -35);
  return background;
}

/** Knocks, rustles, coughs and laughs. */
export function addEvents(stage: Stage, corpus: Corpus, random: Random, settings: SimulationSettings): void {
  const add = (sets: Sound[][], share: number, loudest: number, quietest: number) => {
    if (sets.length === 0 || !random.chance(share)) return;
    for (let count = random.below(4); count >= 0; count--) {
      const clip = equalise(event(anyOf(sets, random), random), randomEqualiser(random, 4));
      const gain = decibelsToGain(random.uniform(quietest, loudest));
      stage.add(clip, random.below(EXAMPLE_SAMPLES) - (clip.length >> 1), gain, stage.newPosition());
    }
  };
  add(corpus.noise, settings.noiseEvents, 0, -26);
  add(corpus.vocal, settings.vocalSounds, 1, -22);
}

/** Sounds that are easily taken for a talker. They are more likely where nobody speaks, as when a call is on hold. */
export function addLookAlikes(
  stage: Stage,
  corpus: Corpus,
  random: Random,
  settings: SimulationSettings,
  isEmpty: boolean,
): void {
  const add = (clip: Float32Array, loudest: number, quietest: number, from = 0) =>
    stage.add(clip, from, decibelsToGain(random.uniform(quietest, loudest)) / rms(clip), stage.newPosition());
  const share = settings.tones * (isEmpty ? 6 : 1);
  if (random.chance(share)) add(tones(random), 5, -18, random.chance(0.3) ? random.below(EXAMPLE_SAMPLES / 2) : 0);
  if (corpus.music.length > 0 && isEmpty && random.chance(share)) add(bed(anyOf(corpus.music, random), random), 2, -10);
  if (!isEmpty && random.chance(settings.faintVoice)) add(bed(anyOf(corpus.voices, random), random), -29, -42);
}

/** Through a one-pole filter, whose corner is `corner` radians a sample. */
export function lowPassed(input: Float32Array, corner: number): Float32Array {
  const output = scratch(input.length);
  let state = 0;
  for (let i = 0; i < input.length; i++) {
    state = (1 - corner) * state + input[i];
    output[i] = state;
  }
  return output;
}

/** White noise through a one-pole low-pass, anywhere from hiss to rumble, and at times with mains hum. */
function colouredNoise(random: Random): Float32Array {
  const white = whiteNoise(random);
  const noise = lowPassed(white, random.logUniform(0.005, 0.6));
  addInto(noise, white, 0, random.logUniform(0.02, 1));
  if (random.chance(0.1)) {
    const period = lowPassed(white.subarray(0, Math.round(RATE / random.pick([50, 60, 100, 120]))), 0.1);
    const gain = (rms(noise) / rms(period)) * random.logUniform(0.3, 2);
    for (let at = 0; at < noise.length; at += period.length) addInto(noise, period, at, gain);
  }
  return noise;
}

function bed(sound: Sound, random: Random): Float32Array {
  const clip = play(sound, random.below(sound.samples.length), EXAMPLE_SAMPLES, random.logUniform(0.75, 1.25));
  return equalise(clip, randomEqualiser(random, 5));
}

function event(sound: Sound, random: Random): Float32Array {
  const speed = random.logUniform(0.78, 1.22);
  const span = Math.min(Math.floor(random.logUniform(0.3, 3) * RATE), sound.samples.length - 8);
  const start = Math.min(Math.max(loudFrame(sound, random) * FRAME - (span >> 1), 0), sound.samples.length - 8 - span);
  return fade(play(sound, start, Math.floor(span / speed), speed), 2 * FRAME, 8 * FRAME);
}

/** A crowd, in which no one voice can be followed. */
function babble({ voices }: Corpus, random: Random): Float32Array {
  const crowd = scratch(EXAMPLE_SAMPLES);
  for (let count = 0; count < 5; count++) {
    const voice = anyOf(voices, random);
    const clip = play(voice, random.below(voice.samples.length), EXAMPLE_SAMPLES, random.logUniform(0.9, 1.1));
    for (const shift of [0, EXAMPLE_SAMPLES / 2, -EXAMPLE_SAMPLES / 2]) addInto(crowd, clip, shift, 1);
  }
  return crowd;
}
