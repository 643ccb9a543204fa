// What the threads do: decode the corpus, and then turn it into examples.
import { workerData } from 'node:worker_threads';
import { readMono } from '../../../src/audio/read.ts';
import { concatenate } from '../../../src/dsp/arrays.ts';
import { extractFeatures } from '../../../src/network/clip-features.ts';
import type { Task } from '../../../src/network/shape.ts';
import { Random } from '../../../src/random.ts';
import { recode } from './codecs.ts';
import type { Corpus } from './corpus.ts';
import { type Example, simulate } from './example.ts';
import { drawLineUps, playLineUp } from './line-up.ts';
import { drawPlace } from './place.ts';
import { excerptOf } from './recordings.ts';
import { withScratch } from './scratch.ts';
import { AMID_LOOK_ALIKES, type SimulationSettings } from './settings.ts';
import { type Sound, soundOf } from './sound.ts';
import type { Place } from './stage.ts';
import { CHUNK_EXAMPLES, EXAMPLE_FEATURES, EXAMPLE_TARGETS, RATE } from './timing.ts';
import { type Voice, voiceOf } from './voice.ts';
import { createVoiceprinter } from './voiceprint.ts';

export { readRecording } from './recordings.ts';

export interface Chunk {
  features: Int16Array;
  targets: Float32Array;
}

export interface Order {
  seed: number;
  index: number;
  simulation: SimulationSettings;
}

export interface ChunkOrder extends Order {
  task: Task;
  /** Shared memory to fill. */
  chunk: Chunk;
}

const EXAMPLES_PER_PLACE = 4;

// Tinypool puts its own data first.
const corpus: Corpus = workerData[1];

export const readSound = async (path: string): Promise<Sound> => soundOf(await readMono(path, RATE));

let voiceprintOf: ReturnType<typeof createVoiceprinter> | undefined;

export async function readVoice({ paths, model }: { paths: string[]; model?: Uint8Array }): Promise<Voice> {
  const parts: Float32Array[] = [];
  const pause = new Float32Array(0.2 * RATE);
  for (const path of paths) parts.push(pause, await readMono(path, RATE));
  const voice = voiceOf(soundOf(concatenate([...parts, pause])));
  voiceprintOf ??= model && createVoiceprinter(model);
  return { ...voice, print: voiceprintOf?.(voice) };
}

export async function fillChunk({ task, chunk, ...order }: ChunkOrder): Promise<void> {
  const examples =
    task === 'speakers'
      ? lineUps(order)
      : (await conversations(order)).map(({ samples, targets }) => ({ features: extractFeatures(samples), targets }));
  for (const [index, { features, targets }] of examples.entries()) {
    chunk.features.set(features, index * EXAMPLE_FEATURES);
    chunk.targets.set(targets, index * EXAMPLE_TARGETS[task]);
  }
}

/** A chunk's examples for the overlap network, as audio. */
export async function conversations({ seed, index, simulation }: Order): Promise<Example[]> {
  const random = new Random(seed, index, 0);
  const examples = inPlaces(random, simulation, (place, settings) => {
    const kind = (['own', 'monologues'] as const).find(
      (kind) => corpus[kind].length > 0 && random.chance(settings[kind]),
    );
    const { samples, targets } = kind
      ? excerptOf(random.pick(corpus[kind]), random, settings)
      : simulate(corpus, place, random, settings);
    return { samples: samples.slice(), targets };
  });
  await recode(
    examples.filter(() => random.chance(simulation.realCodec)).map(({ samples }) => samples),
    random,
  );
  return examples;
}

function lineUps({ seed, index, simulation }: Order): Chunk[] {
  const random = new Random(seed, index, 0);
  const parts = drawLineUps(corpus, random);
  const isOneRecording = random.chance(simulation.oneRecording);
  const line = () => (isOneRecording ? new Random(seed, index, 1) : random);
  return inPlaces(
    random,
    simulation,
    (place, settings, example) => playLineUp(parts[example], corpus, place, random, settings, line()),
    isOneRecording ? CHUNK_EXAMPLES : EXAMPLES_PER_PLACE,
  );
}

function inPlaces<T>(
  random: Random,
  simulation: SimulationSettings,
  make: (place: Place, settings: SimulationSettings, example: number) => T,
  perPlace = EXAMPLES_PER_PLACE,
): T[] {
  const examples: T[] = [];
  while (examples.length < CHUNK_EXAMPLES) {
    withScratch(() => {
      const settings = random.chance(simulation.lookAlikes) ? { ...simulation, ...AMID_LOOK_ALIKES } : simulation;
      const place = drawPlace(corpus, random, settings);
      for (let i = 0; i < perPlace; i++) withScratch(() => examples.push(make(place, settings, examples.length)));
    });
  }
  return examples;
}
