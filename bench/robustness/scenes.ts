// Who speaks when, before any room, noise or codec.

import { meanSquare } from '../../src/dsp/arrays.ts';
import { decibelsToPower } from '../../src/dsp/scales.ts';
import type { Random } from '../../src/random.ts';
import { intersect, lengthOf } from '../../src/timeline/spans.ts';
import type { Span, Turn } from '../../src/timeline/types.ts';
import type { Talker } from './material.ts';
import { addAt, samplesIn, within, withPower } from './signal.ts';

export const CLIP_SECONDS = 18;

/** The time left to one talker around each interruption. */
const CLEAR_SECONDS = 1;

export interface Scene {
  samples: Float32Array;
  turns: Turn[];
}

export const silence = (): Scene => ({ samples: new Float32Array(samplesIn(CLIP_SECONDS)), turns: [] });

export function monologue({ name, samples, phrases }: Talker): Scene {
  const clip = { start: 0, end: CLIP_SECONDS };
  const turns = intersect(phrases, [clip]).map((span) => ({ ...span, speaker: name }));
  return { samples: within(samples, clip).slice(), turns };
}

/** The talkers say a phrase each, round and round, with up to `longestGap` seconds between and never together. */
export function takingTurns(talkers: readonly Talker[], longestGap: number, random: Random): Scene {
  const scene = silence();
  for (let turn = 0, start = 0; start < CLIP_SECONDS; turn++) {
    const { name, samples, phrases } = talkers[turn % talkers.length];
    const phrase = phrases[Math.floor(turn / talkers.length) % phrases.length];
    const end = Math.min(start + lengthOf(phrase), CLIP_SECONDS);
    addAt(scene.samples, within(samples, phrase), start);
    scene.turns.push({ start, end, speaker: name });
    start = end + random.uniform(0, longestGap);
  }
  return scene;
}

export interface Interruptions {
  /** How many dB the second talker is below the first, over each interruption. */
  sir: number;
  /** The length of each. By default from 0.5 to 1.5 s. */
  seconds?: number;
}

/** One talker holds the floor, and the other comes in where both are in mid-phrase, so the overlap is exactly known. */
export function interrupted(first: Talker, second: Talker, { sir, seconds }: Interruptions, random: Random): Scene {
  const scene = monologue(first);
  let clearUntil = CLEAR_SECONDS;
  for (const turn of [...scene.turns]) {
    const length = seconds ?? random.uniform(0.5, 1.5);
    const free = { start: Math.max(turn.start, clearUntil), end: turn.end };
    const sources = second.phrases.filter((phrase) => lengthOf(phrase) >= length);
    if (lengthOf(free) < length || sources.length === 0) continue;
    const span = spanInside(free, length, random);
    const burst = within(second.samples, spanInside(random.pick(sources), length, random));
    addAt(scene.samples, withPower(burst, meanSquare(within(first.samples, span)) / decibelsToPower(sir)), span.start);
    scene.turns.push({ ...span, speaker: second.name });
    clearUntil = span.end + CLEAR_SECONDS;
  }
  return scene;
}

function spanInside(outer: Span, length: number, random: Random): Span {
  const start = random.uniform(outer.start, outer.end - length);
  return { start, end: start + length };
}
