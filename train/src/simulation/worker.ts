// What the threads do: decode the corpus, and then turn it into examples.
import { workerData } from 'node:worker_threads';
import { readMono } from '../../../src/audio/read.ts';
import { concatenate } from '../../../src/dsp/arrays.ts';
import { extractFeatures } from '../../../src/network/clip-features.ts';
import type { Task } from '../../../src/network/shape.ts';
import { Random } from '../../../src/random.ts';
import type { Corpus } from './corpus.ts';
import { simulate } from './example.ts';
import { drawLineUps, playLineUp } from './line-up.ts';
import { drawPlace } from './place.ts';
import { withScratch } from './scratch.ts';
import type { SimulationSettings } from './settings.ts';
import { type Sound, soundOf } from './sound.ts';
import type { Place } from './stage.ts';
import { targetsOf } from './targets.ts';
import { CHUNK_EXAMPLES, EXAMPLE_FEATURES, EXAMPLE_TARGETS, RATE } from './timing.ts';
import { type Voice, voiceOf } from './voice.ts';

export interface Chunk {
  features: Int16Array;
  targets: Float32Array;
}

export interface ChunkOrder {
  task: Task;
  seed: number;
  index: number;
  simulation: SimulationSettings;
  /** Shared memory to fill. */
  chunk: Chunk;
}

const EXAMPLES_A_PLACE = 4;

// Tinypool puts its own data first.
const corpus: Corpus = workerData[1];

export const readSound = async (path: string): Promise<Sound> => soundOf(await readMono(path, RATE));

export async function readVoice(paths: string[]): Promise<Voice> {
  const parts: Float32Array[] = [];
  const pause = new Float32Array(0.2 * RATE);
  for (const path of paths) parts.push(pause, await readMono(path, RATE));
  return voiceOf(soundOf(concatenate([...parts, pause])));
}

export function simulateChunk({ task, seed, index, simulation: settings, chunk }: ChunkOrder): void {
  const random = new Random(seed, index, 0);
  const lineUps = task === 'speakers' ? drawLineUps(corpus, random) : undefined;
  const converse = (place: Place) => {
    const { samples, heard } = simulate(corpus, place, random, settings);
    return { features: extractFeatures(samples), targets: targetsOf(heard, settings) };
  };
  const fill = (example: number, place: Place) => {
    const { features, targets } = lineUps
      ? playLineUp(lineUps[example], corpus, place, random, settings)
      : converse(place);
    chunk.features.set(features, example * EXAMPLE_FEATURES);
    chunk.targets.set(targets, example * EXAMPLE_TARGETS[task]);
  };
  for (let first = 0; first < CHUNK_EXAMPLES; first += EXAMPLES_A_PLACE) {
    withScratch(() => {
      const place = drawPlace(corpus, random, settings);
      for (let example = first; example < first + EXAMPLES_A_PLACE; example++) withScratch(() => fill(example, place));
    });
  }
}
