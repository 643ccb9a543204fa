import type { Random } from '../../../src/random.ts';
import type { Span } from '../../../src/timeline/types.ts';
import { type Equaliser, equalise, humEqualiser, randomEqualiser } from './equaliser.ts';
import type { SimulationSettings } from './settings.ts';
import { fade, fromDecibels, loudFrame, play, rms } from './sound.ts';
import type { Position, Stage } from './stage.ts';
import { stretch } from './stretch.ts';
import { EXAMPLE_FRAMES, FRAME, toFrames, toSeconds } from './timing.ts';
import { nextFrame, quietestFrame, type Voice } from './voice.ts';

/** Turns shorter than this are mostly a listener's "yeah" or "mm-hm". */
const SHORT_TURN_FRAMES = 80;
const SHORTEST_PIECE_FRAMES = 12;

/** One person in a simulated conversation: fills their turns from a real voice, and notes when they are heard. */
export class Talker {
  /** When this person makes speech sounds, in seconds. */
  readonly heard: Span[] = [];
  readonly #voice: Voice;
  readonly #stage: Stage;
  readonly #random: Random;
  readonly #settings: SimulationSettings;
  readonly #position: Position;
  readonly #equaliser: Equaliser;
  readonly #speed: number;
  readonly #decibels: number;

  constructor(voice: Voice, stage: Stage, random: Random, settings: SimulationSettings) {
    this.#voice = voice;
    this.#stage = stage;
    this.#random = random;
    this.#settings = settings;
    this.#position = stage.newPosition();
    this.#equaliser = randomEqualiser(random, 3.5);
    this.#speed = random.chance(settings.speedChange) ? random.logUniform(0.85, 1.15) : 1;
    this.#decibels = random.normal(0, 4);
  }

  takeTurn(turn: Span): void {
    const random = this.#random;
    const [start, end] = [toFrames(turn.start), toFrames(turn.end)];
    if (end - start >= SHORT_TURN_FRAMES) this.#speak(start, end, random.normal(0, 2.5));
    else if (random.chance(this.#settings.backchannel))
      this.#drawl(start, end, random.normal(-6, 4), random.chance(0.5));
    else this.#speak(start, end, random.normal(-3, 4));
  }

  /** A recording's own background comes and goes with its speech, so it must also be heard where nobody speaks. */
  idle(): void {
    const [voice, random] = [this.#voice, this.#random];
    for (let count = random.below(6); count >= 0; count--) {
      const from = nextFrame(voice, random.below(voice.levels.length), false) + 6;
      const frames = Math.min(nextFrame(voice, from, true) - 4 - from, 150);
      if (frames < SHORTEST_PIECE_FRAMES) continue;
      const clip = fade(play(voice, from * FRAME, frames * FRAME, this.#speed), 2 * FRAME, 4 * FRAME);
      const headroom = -18 - Math.max(...voice.levels.subarray(from, from + frames));
      this.#sound(clip, random.below(EXAMPLE_FRAMES), Math.min(random.uniform(0, 14), headroom));
    }
  }

  /** Reads on through the voice phrase by phrase, with pauses as short as within a real turn. */
  #speak(start: number, end: number, turnDecibels: number): void {
    const [voice, random] = [this.#voice, this.#random];
    const speed = this.#speed * random.logUniform(0.97, 1.03);
    let from = this.#entry();
    let at = start;
    while (at < EXAMPLE_FRAMES && (at === start || end - at >= SHORTEST_PIECE_FRAMES)) {
      const wanted = Math.max(Math.round((end - at) * speed), SHORTEST_PIECE_FRAMES);
      const slack = Math.min(wanted >> 2, 18);
      const phraseEnd = nextFrame(voice, nextFrame(voice, from, true), false);
      const endsByItself = phraseEnd <= from + wanted + slack;
      const to = endsByItself ? phraseEnd : quietestFrame(voice, from + wanted - slack, from + wanted + slack);
      const frames = Math.max(Math.round((to - from) / speed), 1);
      const pause = endsByItself ? Math.min(nextFrame(voice, to, true) - to, random.below(40) + 8) : 0;

      // The pause is played too, for the phrase's own decay and breath.
      const clip = play(voice, (from - 2) * FRAME, (2 + frames + Math.max(pause - 2, 3)) * FRAME, speed);
      fade(clip, 2 * FRAME, (endsByItself ? 4 : 6) * FRAME);
      wander(clip, random);
      this.#sound(clip, at - 2, turnDecibels + random.normal(0, 1.5));
      this.#note(at, at + frames);
      if (!endsByItself) return;

      at += frames + pause;
      if (end - at > 40 && random.chance(this.#settings.filler)) {
        const fillerEnd = at + 20 + random.below(25);
        this.#drawl(at, fillerEnd, turnDecibels + random.normal(-4, 3), random.chance(0.25));
        at = fillerEnd + random.below(20);
      }
      from = nextFrame(voice, to, true);
      if (from > voice.levels.length - SHORTEST_PIECE_FRAMES) from = nextFrame(voice, 0, true);
    }
  }

  /** The start of a phrase, or a quiet point inside one. */
  #entry(): number {
    const [voice, random] = [this.#voice, this.#random];
    const anywhere = random.below(voice.levels.length);
    const frame = random.chance(0.5)
      ? nextFrame(voice, anywhere, false)
      : quietestFrame(voice, anywhere, anywhere + 40);
    const onset = nextFrame(voice, frame, true);
    return onset < voice.levels.length - 30 ? onset : nextFrame(voice, 0, true);
  }

  /** Read speech has no "uh" or "mm-hm", so they are made by drawing out one of the voice's vowels. */
  #drawl(start: number, end: number, decibels: number, hummed: boolean): void {
    const [voice, random] = [this.#voice, this.#random];
    const frames = Math.max(Math.round((end - start) * random.uniform(0.7, 1)), SHORTEST_PIECE_FRAMES);
    const sourceFrames = Math.min(8 + random.below(16), frames);
    const from = Math.max(loudFrame(voice, random) - (sourceFrames >> 1), 0);
    const clip = stretch(play(voice, from * FRAME, sourceFrames * FRAME, this.#speed), frames * FRAME);
    if (hummed) equalise(clip, humEqualiser(random));
    if (hummed && frames > 28 && random.chance(0.6)) {
      const dip = Math.floor(clip.length * random.uniform(0.35, 0.55));
      fade(clip.subarray(0, dip), 0, 5 * FRAME);
      fade(clip.subarray(dip), 4 * FRAME, 0);
    }
    fade(clip, (2 + random.below(4)) * FRAME, (4 + random.below(10)) * FRAME);
    this.#sound(clip, start, decibels - 20 * Math.log10(Math.max(rms(clip), 0.05)));
    this.#note(start, start + frames);
  }

  #sound(clip: Float32Array, frame: number, decibels: number): void {
    const gain = fromDecibels(this.#decibels + decibels);
    this.#stage.add(equalise(clip, this.#equaliser), frame * FRAME, gain, this.#position);
  }

  #note(start: number, end: number): void {
    this.heard.push({ start: toSeconds(start), end: toSeconds(end) });
  }
}

/** Spontaneous speech swells and trails off more than read speech does. */
function wander(clip: Float32Array, random: Random): void {
  const stride = 50 * FRAME;
  let gain = fromDecibels(random.normal(0, 2));
  for (let start = 0; start < clip.length; start += stride) {
    const slope = (fromDecibels(random.normal(0, 2)) - gain) / stride;
    for (let i = start; i < Math.min(start + stride, clip.length); i++, gain += slope) clip[i] *= gain;
  }
}
