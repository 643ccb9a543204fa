import type { Random } from '../../../src/random.ts';
import { backgroundOf, lowPassed } from './background.ts';
import type { Corpus } from './corpus.ts';
import { wholeExample } from './fourier.ts';
import { scratch } from './scratch.ts';
import type { SimulationSettings } from './settings.ts';
import { addInto, play, type Sound } from './sound.ts';
import type { Place } from './stage.ts';
import { RATE } from './timing.ts';
import { whiteNoise } from './white-noise.ts';

/** The direct sound lies within 2.5 ms of a response's peak. */
const DIRECT_SAMPLES = 40;

export function drawPlace(corpus: Corpus, random: Random, settings: SimulationSettings): Place {
  const isHall = random.chance(settings.hall);
  const hasRoom = corpus.rooms.length > 0 && random.chance(settings.room);
  const response = isHall ? hall(random) : hasRoom ? tailOf(random.pick(corpus.rooms), random) : undefined;
  return {
    reverberation: response && spectrumOf(response),
    isHall,
    background: backgroundOf(corpus, random, settings),
  };
}

/** A response after its direct sound, in a room made somewhat larger or smaller. */
function tailOf(room: Sound, random: Random): Float32Array {
  let peak = 0;
  for (let i = 0; i < room.samples.length; i++) if (Math.abs(room.samples[i]) > Math.abs(room.samples[peak])) peak = i;
  const speed = random.logUniform(0.75, 1.2);
  const start = peak + DIRECT_SAMPLES;
  const length = Math.min(Math.floor((room.samples.length - start - 4) / speed), 2 * RATE);
  return play(room, start, Math.max(length, 0), speed);
}

/** Noise that falls by 60 dB in 1.2 to 3.8 s, and in half that in the treble. Measured responses are cut off far sooner. */
function hall(random: Random): Float32Array {
  const length = Math.round(random.uniform(1.2, 3.8) * RATE);
  const treble = whiteNoise(random).subarray(0, length);
  const corner = random.logUniform(0.2, 0.9);
  const [bass, response] = [lowPassed(treble, corner), scratch(length)];
  for (let i = random.below(0.04 * RATE); i < length; i++) {
    const fall = 1e-3 ** (i / length);
    response[i] = fall * (corner * bass[i] * (1 - fall) + fall * treble[i]);
  }
  return response;
}

/** With unit energy. */
function spectrumOf(response: Float32Array): Float32Array {
  const tail = scratch(wholeExample.size);
  addInto(tail, response, DIRECT_SAMPLES, response.reduce((energy, x) => energy + x * x, 1e-12) ** -0.5);
  return wholeExample.forward(tail);
}
