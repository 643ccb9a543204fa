import type { Random } from '../../../src/random.ts';
import { backgroundOf } from './background.ts';
import type { Corpus } from './corpus.ts';
import { wholeExample } from './fourier.ts';
import { scratch } from './scratch.ts';
import type { SimulationSettings } from './settings.ts';
import { addInto, play, type Sound } from './sound.ts';
import type { Place } from './stage.ts';
import { RATE } from './timing.ts';

/** The direct sound lies within 2.5 ms of a response's peak. */
const DIRECT_SAMPLES = 40;

export function drawPlace(corpus: Corpus, random: Random, settings: SimulationSettings): Place {
  const hasRoom = corpus.rooms.length > 0 && random.chance(settings.room);
  return {
    reverberation: hasRoom ? wholeExample.forward(tailOf(random.pick(corpus.rooms), random)) : undefined,
    background: backgroundOf(corpus, random, settings),
  };
}

/** A response after its direct sound, with unit energy, in a room made somewhat larger or smaller. */
function tailOf(room: Sound, random: Random): Float32Array {
  let peak = 0;
  for (let i = 0; i < room.samples.length; i++) if (Math.abs(room.samples[i]) > Math.abs(room.samples[peak])) peak = i;
  const speed = random.logUniform(0.75, 1.2);
  const start = peak + DIRECT_SAMPLES;
  const length = Math.min(Math.floor((room.samples.length - start - 4) / speed), 2 * RATE);
  const response = play(room, start, Math.max(length, 0), speed);
  const tail = scratch(wholeExample.size);
  addInto(tail, response, DIRECT_SAMPLES, response.reduce((energy, x) => energy + x * x, 1e-12) ** -0.5);
  return tail;
}
