import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readMono } from '../../src/audio/read.ts';
import { concatenate, meanSquare } from '../../src/dsp/arrays.ts';
import type { Random } from '../../src/random.ts';
import type { Span } from '../../src/timeline/types.ts';
import { recordingsIn } from '../support/references.ts';
import { findPhrases, RATE, samplesIn, within } from './signal.ts';

export interface Talker {
  name: string;
  samples: Float32Array;
  phrases: Span[];
}

/** How each group's folders begin. Readers are in the data's `voices/`, and the rest in the held-out `speech/`. */
const READERS = { readers: '', men: 'm', women: 'f' };
const HELD_OUT = { home: 'cv-', children: 'child-', shouters: 'angry-', retellers: 'retelling-', narrators: 'creole-' };
export type TalkerGroup = keyof typeof READERS | keyof typeof HELD_OUT;

/** More than a clip can use. */
const TALKER_SECONDS = 40;
/** −26 dB of full scale, over active speech. */
export const SPEECH_POWER = 0.0025;

/** Draws voices, sounds and rooms that training never sees. */
export class Material {
  readonly #voices: string;
  readonly #heldOut: string;
  readonly random: Random;

  constructor(folders: { data: string; corpus: string }, random: Random) {
    this.#voices = join(folders.data, 'voices');
    this.#heldOut = join(folders.corpus, 'held-out');
    this.random = random;
  }

  async talker(group: TalkerGroup, otherThan?: Talker): Promise<Talker> {
    const folder = group in READERS ? this.#voices : join(this.#heldOut, 'speech');
    const prefix = { ...READERS, ...HELD_OUT }[group];
    const names = readdirSync(folder).filter((name) => name.startsWith(prefix) && name !== otherThan?.name);
    const name = this.random.pick(names.sort());
    const samples = await this.#join(recordingsIn(join(folder, name)), TALKER_SECONDS);
    // One long recording would give the same words every time.
    const spare = group === 'retellers' || group === 'narrators' ? samples.length - samplesIn(TALKER_SECONDS) : 0;
    return asTalker(name, spare > 0 ? samples.subarray(this.random.below(spare)) : samples);
  }

  /** One file of a held-out folder, such as `vocal/laugh`, as a talker. */
  async voiceSound(folder: string): Promise<Talker> {
    return asTalker(folder, await readMono(this.file(folder), RATE));
  }

  /** Files of a held-out folder, such as `music`, end to end. */
  async sound(folder: string, seconds: number): Promise<Float32Array> {
    const samples = await this.#join(recordingsIn(join(this.#heldOut, folder)), seconds);
    return within(samples, { start: 0, end: seconds });
  }

  file(folder: string, pattern = /./): string {
    return this.random.pick(recordingsIn(join(this.#heldOut, folder)).filter((path) => pattern.test(path)));
  }

  /** Goes round the files in a random order until there is enough. */
  async #join(files: string[], seconds: number): Promise<Float32Array> {
    const order = this.random.shuffled(files);
    const parts: Float32Array[] = [];
    for (let length = 0; length < samplesIn(seconds); length += parts[parts.length - 1].length) {
      parts.push(await readMono(order[parts.length % order.length], RATE));
    }
    return concatenate(parts);
  }
}

function asTalker(name: string, samples: Float32Array): Talker {
  const phrases = findPhrases(samples);
  const gain = Math.sqrt(SPEECH_POWER / meanSquare(concatenate(phrases.map((phrase) => within(samples, phrase)))));
  return { name, samples: samples.map((sample) => sample * gain), phrases };
}
