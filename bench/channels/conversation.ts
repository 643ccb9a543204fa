import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { readMono } from '../../src/audio/read.ts';
import { meanSquare, rootMeanSquare } from '../../src/dsp/arrays.ts';
import { decibelsToGain, decibelsToPower } from '../../src/dsp/scales.ts';
import type { Random } from '../../src/random.ts';
import { union, widen } from '../../src/timeline/spans.ts';
import type { Span, Turn } from '../../src/timeline/types.ts';

export const RATE = 16_000;
const FRAME = RATE / 100;
/** The root mean square of a talker. */
export const LEVEL = 0.04;
/** A frame is speech down to this share of its excerpt's mean power. */
const SPEECH_POWER = decibelsToPower(-25);
/** As in training, labels bridge pauses and widen edges. */
const PAUSE_SECONDS = 0.4;
const EDGE_SECONDS = 0.04;

/** Each person's dry voice, and when they speak. A speaker's name is their number, from 1. */
export interface Conversation {
  voices: Float32Array[];
  turns: Turn[];
}

/** People from a folder of speakers take turns, often come in early, and put short words into each other's turns. */
export async function simulateConversation(
  folder: string,
  people: number,
  seconds: number,
  random: Random,
): Promise<Conversation> {
  const speakers = random.shuffled(readdirSync(folder).sort()).slice(0, people);
  const voices = speakers.map(() => new Float32Array(seconds * RATE));
  const spans = speakers.map((): Span[] => []);
  const busyUntil = speakers.map(() => 0);
  const say = async (person: number, start: number, length: number) => {
    if (start < busyUntil[person] || start + length > seconds) return;
    const words = await excerpt(join(folder, speakers[person]), length, random);
    voices[person].set(words, Math.floor(start * RATE));
    spans[person].push(...loudSpans(words, start));
    busyUntil[person] = start + length;
  };
  const someoneBut = (person: number) => (person + 1 + random.below(people - 1)) % people;

  for (
    let time = random.uniform(0, 1), person = random.below(people);
    time < seconds - 1;
    person = someoneBut(person)
  ) {
    const length = Math.min(random.uniform(2, 7), seconds - time - 0.1);
    await say(person, time, length);
    if (length > 4 && random.chance(0.5))
      await say(someoneBut(person), time + random.uniform(1.5, length - 2.5), random.uniform(0.3, 1));
    time += length + (length > 2 ? random.uniform(-1.5, 0.8) : 1);
  }
  const turns = spans.flatMap((own, person) =>
    widen(union(own, PAUSE_SECONDS), EDGE_SECONDS, seconds).map((span) => ({ ...span, speaker: String(person + 1) })),
  );
  return { voices, turns };
}

const utterances = new Map<string, Float32Array>();

async function excerpt(folder: string, seconds: number, random: Random): Promise<Float32Array> {
  const path = join(folder, random.pick(readdirSync(folder).sort()));
  const utterance = utterances.get(path) ?? (await readMono(path, RATE));
  utterances.set(path, utterance);
  const length = Math.min(utterance.length, Math.floor(seconds * RATE));
  const start = random.below(utterance.length - length + 1);
  const words = utterance.subarray(start, start + length);
  if (meanSquare(words) < meanSquare(utterance) / 4) return excerpt(folder, seconds, random);
  const gain = (LEVEL * decibelsToGain(random.normal(0, 2.5))) / rootMeanSquare(words);
  return words.map((sample, i) => gain * sample * Math.min(1, i / FRAME, (length - i) / FRAME));
}

function loudSpans(words: Float32Array, start: number): Span[] {
  const least = SPEECH_POWER * meanSquare(words);
  return Array.from({ length: Math.floor(words.length / FRAME) }, (_, frame) => frame * FRAME)
    .filter((at) => meanSquare(words.subarray(at, at + FRAME)) > least)
    .map((at) => ({ start: start + at / RATE, end: start + (at + FRAME) / RATE }));
}
