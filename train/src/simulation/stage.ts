import type { Random } from '../../../src/random.ts';
import { Fourier } from './fourier.ts';
import type { SimulationSettings } from './settings.ts';
import { addInto, fromDecibels, play, type Sound } from './sound.ts';
import { EXAMPLE_SAMPLES, RATE } from './timing.ts';

/** Room for most of a reverberation's tail after the example; the rest wraps round, like an earlier speaker's. */
export const wholeExample = new Fourier(3 * 2 ** 16);
/** The direct sound lies within 2.5 ms of a response's peak. */
const DIRECT_SAMPLES = 40;

/** Where a source is: how strongly and how late it drives the room, and its nearest reflection. */
export interface Position {
  roomGain: number;
  roomDelay: number;
  reflectionGain: number;
  reflectionDelay: number;
}

export const AT_THE_MICROPHONE: Position = { roomGain: 0, roomDelay: 0, reflectionGain: 0, reflectionDelay: 0 };

/** Collects sounds, and gives what one microphone hears of them in one room. */
export class Stage {
  readonly #direct = new Float32Array(wholeExample.size);
  readonly #intoRoom = new Float32Array(wholeExample.size);
  readonly #tail: Float32Array | undefined;
  readonly #random: Random;
  readonly #roomDecibels: number;
  readonly #ownPositions: boolean;

  constructor(rooms: readonly Sound[], random: Random, settings: SimulationSettings) {
    this.#random = random;
    this.#tail = rooms.length > 0 && random.chance(settings.room) ? tailOf(random.pick(rooms), random) : undefined;
    this.#roomDecibels = random.uniform(-24, 5);
    this.#ownPositions = random.chance(settings.ownPosition);
  }

  newPosition(): Position {
    const random = this.#random;
    if (!this.#tail) return AT_THE_MICROPHONE;
    if (!this.#ownPositions) return { ...AT_THE_MICROPHONE, roomGain: fromDecibels(this.#roomDecibels) };
    return {
      roomGain: fromDecibels(this.#roomDecibels + random.normal(0, 3)),
      roomDelay: random.below(0.01 * RATE),
      // A table top, or a neighbour's headset.
      reflectionGain: fromDecibels(random.uniform(-22, -6)),
      reflectionDelay: 8 + random.below(0.008 * RATE),
    };
  }

  add(clip: Float32Array, offset: number, gain: number, position: Position): void {
    const { roomGain, roomDelay, reflectionGain, reflectionDelay } = position;
    const level = gain / Math.hypot(1, roomGain, reflectionGain);
    const direct = this.#direct.subarray(0, EXAMPLE_SAMPLES);
    addInto(direct, clip, offset, level);
    if (reflectionGain > 0) addInto(direct, clip, offset + reflectionDelay, level * reflectionGain);
    if (roomGain > 0) addInto(this.#intoRoom.subarray(0, EXAMPLE_SAMPLES), clip, offset + roomDelay, level * roomGain);
  }

  /** The spectrum of everything added. This uses the stage up. */
  spectrum(): Float32Array {
    const heard = wholeExample.forward(this.#direct);
    if (!this.#tail) return heard;
    const sent = wholeExample.forward(this.#intoRoom);
    const room = wholeExample.forward(this.#tail);
    for (let i = 2; i < heard.length; i += 2) {
      heard[i] += sent[i] * room[i] - sent[i + 1] * room[i + 1];
      heard[i + 1] += sent[i] * room[i + 1] + sent[i + 1] * room[i];
    }
    return heard;
  }
}

/** A response after its direct sound, with unit energy, in a room made somewhat larger or smaller. */
function tailOf(room: Sound, random: Random): Float32Array {
  let peak = 0;
  for (let i = 0; i < room.samples.length; i++) if (Math.abs(room.samples[i]) > Math.abs(room.samples[peak])) peak = i;
  const speed = random.logUniform(0.75, 1.2);
  const start = peak + DIRECT_SAMPLES;
  const length = Math.min(Math.floor((room.samples.length - start - 4) / speed), 2 * RATE);
  const response = play(room, start, Math.max(length, 0), speed);
  const tail = new Float32Array(wholeExample.size);
  addInto(tail, response, DIRECT_SAMPLES, response.reduce((energy, x) => energy + x * x, 1e-12) ** -0.5);
  return tail;
}
