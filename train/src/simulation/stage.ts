import { decibelsToGain } from '../../../src/dsp/scales.ts';
import type { Random } from '../../../src/random.ts';
import { wholeExample } from './fourier.ts';
import { scratch } from './scratch.ts';
import type { SimulationSettings } from './settings.ts';
import { addInto } from './sound.ts';
import { EXAMPLE_SAMPLES, RATE } from './timing.ts';

/** Where a conversation happens. It costs as much to make as the conversation, so a few examples share one. */
export interface Place {
  /** The spectrum of the room's reverberation, if there is any. */
  reverberation: Float32Array | undefined;
  isHall: boolean;
  /** The steady background, where speech has an RMS of 1. */
  background: Float32Array;
}

/** Where a source is: how strongly and how late it drives the room, and its nearest reflection. */
export interface Position {
  roomGain: number;
  roomDelay: number;
  reflectionGain: number;
  reflectionDelay: number;
}

/** Reverberation against direct sound, in dB. */
const DRIEST_HALL = -12;

const AT_THE_MICROPHONE: Position = { roomGain: 0, roomDelay: 0, reflectionGain: 0, reflectionDelay: 0 };

/** Collects sounds, and gives what one microphone hears of them in one room. */
export class Stage {
  readonly #direct = scratch(wholeExample.size);
  readonly #intoRoom = scratch(wholeExample.size);
  readonly #reverberation: Float32Array | undefined;
  readonly #random: Random;
  readonly #roomDecibels: number;
  readonly #ownPositions: boolean;

  constructor({ reverberation, isHall, background }: Place, random: Random, settings: SimulationSettings) {
    const turn = random.below(EXAMPLE_SAMPLES);
    this.#direct.set(background.subarray(turn));
    this.#direct.set(background.subarray(0, turn), EXAMPLE_SAMPLES - turn);
    this.#random = random;
    this.#reverberation = reverberation;
    this.#roomDecibels = random.uniform(isHall ? DRIEST_HALL : settings.driestRoom, settings.wettestRoom);
    this.#ownPositions = random.chance(settings.ownPosition);
  }

  newPosition(): Position {
    const random = this.#random;
    if (!this.#reverberation) return AT_THE_MICROPHONE;
    if (!this.#ownPositions) return { ...AT_THE_MICROPHONE, roomGain: decibelsToGain(this.#roomDecibels) };
    return {
      roomGain: decibelsToGain(this.#roomDecibels + random.normal(0, 3)),
      roomDelay: random.below(0.01 * RATE),
      // A table top, or a neighbour's headset.
      reflectionGain: decibelsToGain(random.uniform(-22, -6)),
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
    const room = this.#reverberation;
    if (!room) return heard;
    const sent = wholeExample.forward(this.#intoRoom);
    for (let i = 2; i < heard.length; i += 2) {
      heard[i] += sent[i] * room[i] - sent[i + 1] * room[i + 1];
      heard[i + 1] += sent[i] * room[i + 1] + sent[i + 1] * room[i];
    }
    return heard;
  }
}
