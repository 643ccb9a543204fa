// Everything in an example that is not its speakers' speech. Levels are in dB against the speech.
import { Random } from '../../../src/random.ts';
import type { Corpus } from './corpus.ts';
import { equalise, randomEqualiser } from './equaliser.ts';
import type { SimulationSettings } from './settings.ts';
import { addInto, fade, fromDecibels, loudFrame, play, rms, type Sound } from './sound.ts';
import { AT_THE_MICROPHONE, type Stage } from './stage.ts';
import { EXAMPLE_SAMPLES, FRAME, RATE } from './timing.ts';

const whiteSource = new Random(0);
const WHITE = Float32Array.from({ length: 8 * EXAMPLE_SAMPLES }, () => whiteSource.normal());

export function whiteNoise(random: Random): Float32Array {
  const start = random.below(WHITE.length - EXAMPLE_SAMPLES);
  return WHITE.subarray(start, start + EXAMPLE_SAMPLES);
}

export function addBackground(stage: Stage, corpus: Corpus, random: Random, settings: SimulationSettings): void {
  const happens = (sets: Sound[][], share: number) => sets.length > 0 && random.chance(share);
  const anyOf = (sets: Sound[][]) => random.pick(random.pick(sets));
  const addBed = (clip: Float32Array, decibels: number, position = AT_THE_MICROPHONE) =>
    stage.add(clip, 0, fromDecibels(decibels) / rms(clip), position);
  const addEvents = (sets: Sound[][], most: number, longest: number, quietest: number, loudest: number) => {
    for (let count = random.below(most); count >= 0; count--) {
      const clip = equalise(event(anyOf(sets), longest, random), randomEqualiser(random, 4));
      const gain = fromDecibels(random.uniform(quietest, loudest));
      stage.add(clip, random.below(EXAMPLE_SAMPLES) - (clip.length >> 1), gain, stage.newPosition());
    }
  };

  addBed(colouredNoise(random), -random.uniform(12, 55));
  if (happens(corpus.noise, settings.noise)) addBed(bed(anyOf(corpus.noise), random), -random.uniform(6, 35));
  if (happens(corpus.music, settings.music)) addBed(bed(anyOf(corpus.music), random), -random.uniform(2, 26));
  if (happens(corpus.noise, settings.noiseEvents)) addEvents(corpus.noise, 4, 3, -26, 0);
  if (happens(corpus.vocal, settings.vocalSounds)) addEvents(corpus.vocal, 3, 4, -22, 1);
  if (random.chance(settings.babble)) addBed(babble(corpus, random), -random.uniform(14, 32), stage.newPosition());
}

/** White noise through a one-pole low-pass, anywhere from hiss to rumble, and at times with mains hum. */
function colouredNoise(random: Random): Float32Array {
  const white = whiteNoise(random);
  const noise = new Float32Array(EXAMPLE_SAMPLES);
  const pole = 1 - random.logUniform(0.01, 1);
  const hiss = random.uniform(0, 1);
  let low = 0;
  for (let i = 0; i < noise.length; i++) {
    low = pole * low + white[i];
    noise[i] = low + hiss * white[i];
  }
  if (random.chance(0.1)) {
    const period = white.slice(0, Math.round(RATE / random.pick([50, 60, 100, 120])));
    for (let i = 1; i < period.length; i++) period[i] += 0.9 * period[i - 1];
    const gain = (rms(noise) / rms(period)) * random.logUniform(0.3, 2);
    for (let at = 0; at < noise.length; at += period.length) addInto(noise, period, at, gain);
  }
  return noise;
}

function bed(sound: Sound, random: Random): Float32Array {
  const clip = play(sound, random.below(sound.samples.length), EXAMPLE_SAMPLES, random.logUniform(0.75, 1.25));
  return equalise(clip, randomEqualiser(random, 5));
}

function event(sound: Sound, longestSeconds: number, random: Random): Float32Array {
  const speed = random.logUniform(0.78, 1.22);
  const span = Math.min(Math.floor(random.logUniform(0.3, longestSeconds) * RATE), sound.samples.length - 8);
  const start = Math.min(Math.max(loudFrame(sound, random) * FRAME - (span >> 1), 0), sound.samples.length - 8 - span);
  return fade(play(sound, start, Math.floor(span / speed), speed), 2 * FRAME, 8 * FRAME);
}

/** A crowd, in which no one voice can be followed. */
function babble({ voices }: Corpus, random: Random): Float32Array {
  const crowd = new Float32Array(EXAMPLE_SAMPLES);
  for (let count = 0; count < 5; count++) {
    const voice = random.pick(voices);
    const clip = play(voice, random.below(voice.samples.length), EXAMPLE_SAMPLES, random.logUniform(0.9, 1.1));
    for (const shift of [0, EXAMPLE_SAMPLES / 2, -EXAMPLE_SAMPLES / 2]) addInto(crowd, clip, shift, 1);
  }
  return crowd;
}
