import { decibelsToGain } from '../../../src/dsp/scales.ts';
import type { Random } from '../../../src/random.ts';
import { lengthOf } from '../../../src/timeline/spans.ts';
import type { Span } from '../../../src/timeline/types.ts';
import type { Character } from './cast.ts';
import { type Equaliser, equalise, humEqualiser } from './equaliser.ts';
import type { SimulationSettings } from './settings.ts';
import { addInto, fade, loudFrame, play, rms, type Sound } from './sound.ts';
import type { Position, Stage } from './stage.ts';
import { STRETCH_MARGIN, stretch } from './stretch.ts';
import { EXAMPLE_FRAMES, FRAME, toFrames, toSeconds } from './timing.ts';
import { SHORT_TURN_SECONDS } from './turns.ts';
import { nextFrame, quietestFrame, type Voice } from './voice.ts';
import { whiteNoise } from './white-noise.ts';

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

  constructor(
    { voice, speed, equaliser, decibels }: Character,
    stage: Stage,
    random: Random,
    settings: SimulationSettings,
  ) {
    this.#voice = voice;
    this.#stage = stage;
    this.#random = random;
    this.#settings = settings;
    this.#position = stage.newPosition();
    this.#equaliser = equaliser;
    this.#speed = speed;
    this.#decibels = decibels;
  }

  takeTurn(turn: Span, interjections: readonly Sound[]): void {
    const [random, settings] = [this.#random, this.#settings];
    const [start, end] = [toFrames(turn.start), toFrames(turn.end)];
    const softly = random.normal(settings.shortTurnLevel, 4);
    if (lengthOf(turn) >= SHORT_TURN_SECONDS) this.#speak(start, end, random.normal(0, 2.5));
    else if (interjections.length > 0 && random.chance(settings.interjection))
      this.#interject(start, random.pick(interjections), softly);
    else if (random.chance(settings.backchannel)) this.#drawl(start, end, softly - 3, random.chance(0.5));
    else this.#speak(start, end, softly);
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

  /** Open recordings of laughter are scarce, so this makes some: raised, breathy pulses of one vowel, dying away. */
  laugh(): void {
    const random = this.#random;
    const from = Math.max(loudFrame(this.#voice, random) - 4, 0);
    const [period, breathiness] = [random.uniform(15, 24), random.logUniform(0.03, 0.6)];
    let speed = this.#speed * random.uniform(1.05, 1.5);
    let decibels = random.normal(-4, 5);
    let at = random.below(EXAMPLE_FRAMES);
    for (let pulses = 3 + random.below(7); pulses > 0; pulses--) {
      const pulse = play(this.#voice, from * FRAME, Math.round(period * random.uniform(0.35, 0.6) * FRAME), speed);
      addInto(pulse, whiteNoise(random), 0, breathiness * rms(pulse));
      this.#sound(fade(pulse, 2 * FRAME, 4 * FRAME), Math.round(at), decibels);
      at += period * random.uniform(0.9, 1.15);
      speed *= random.uniform(0.93, 1.03);
      decibels -= random.uniform(-1, 3);
    }
  }

  /** Reads on through the voice phrase by phrase, with pauses as short as within a real turn. */
  #speak(start: number, end: number, turnDecibels: number): void {
    const [voice, random, settings] = [this.#voice, this.#random, this.#settings];
    const isFluent = random.chance(settings.fluentTurn);
    let from = this.#entry();
    let at = start;
    while (at < EXAMPLE_FRAMES && (at === start || end - at >= SHORTEST_PIECE_FRAMES)) {
      const speed = this.#speed * Math.exp(random.normal(0, settings.pitchSpread));
      const tempo = random.chance(settings.hurry) ? random.logUniform(1.1, settings.fastestTempo) : 1;
      const pace = speed * tempo;
      const wanted = Math.max(Math.round((end - at) * pace), SHORTEST_PIECE_FRAMES);
      const slack = Math.min(wanted >> 2, 18);
      const phraseEnd = nextFrame(voice, nextFrame(voice, from, true), false);
      const endsByItself = phraseEnd <= from + wanted + slack;
      const to = endsByItself ? phraseEnd : quietestFrame(voice, from + wanted - slack, from + wanted + slack);
      const frames = Math.max(Math.round((to - from) / pace), 1);
      const longestPause = isFluent ? random.below(8) : random.below(40) + 8;
      const pause = endsByItself ? Math.min(Math.floor((nextFrame(voice, to, true) - to) / pace), longestPause) : 0;

      // The pause is played too, for the phrase's own decay and breath.
      const clip = this.#play(from - 2, 2 + frames + Math.max(pause - 2, 3), speed, tempo);
      fade(clip, 2 * FRAME, (endsByItself ? 4 : 6) * FRAME);
      wander(clip, random, settings.levelSpread);
      this.#sound(clip, at - 2, turnDecibels + random.normal(0, settings.levelSpread));
      this.#note(at, at + frames);
      if (!endsByItself) return;

      at += frames + pause + (!isFluent && random.chance(settings.hesitation) ? random.below(70) : 0);
      if (end - at > 40 && random.chance(this.#settings.filler)) {
        const fillerEnd = at + 20 + random.below(25);
        this.#drawl(at, fillerEnd, turnDecibels + random.normal(-4, 3), random.chance(0.25));
        at = fillerEnd + random.below(20);
      }
      from = nextFrame(voice, to, true);
      if (from > voice.levels.length - SHORTEST_PIECE_FRAMES) from = nextFrame(voice, 0, true);
    }
  }

  /** `frames` of the voice from frame `from` on. Speed moves the pitch with the pace, and tempo moves the pace alone. */
  #play(from: number, frames: number, speed: number, tempo: number): Float32Array {
    const length = frames * FRAME;
    if (tempo === 1) return play(this.#voice, from * FRAME, length, speed);
    return stretch(play(this.#voice, from * FRAME, Math.round(length * tempo) + STRETCH_MARGIN, speed), length);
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
    const sourceFrames = Math.min(5 + random.below(16), frames);
    const from = Math.max(loudFrame(voice, random) - (sourceFrames >> 1), 0);
    const clip = this.#play(from, frames, this.#speed, sourceFrames / frames);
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

  #interject(start: number, sound: Sound, decibels: number): void {
    const isAudible = (level: number) => level > -25;
    const from = sound.levels.findIndex(isAudible);
    const speed = this.#random.logUniform(0.8, 1.2);
    const sourceFrames = Math.min(sound.levels.findLastIndex(isAudible) - from, toFrames(SHORT_TURN_SECONDS));
    const frames = Math.floor(sourceFrames / speed);
    this.#sound(fade(play(sound, from * FRAME, frames * FRAME, speed), FRAME, 3 * FRAME), start, decibels);
    this.#note(start, start + frames);
  }

  #sound(clip: Float32Array, frame: number, decibels: number): void {
    const gain = decibelsToGain(this.#decibels + decibels);
    this.#stage.add(equalise(clip, this.#equaliser), frame * FRAME, gain, this.#position);
  }

  #note(start: number, end: number): void {
    this.heard.push({ start: toSeconds(start), end: toSeconds(end) });
  }
}

/** Spontaneous speech swells and trails off more than read speech does. */
function wander(clip: Float32Array, random: Random, deviation: number): void {
  const stride = 50 * FRAME;
  let gain = decibelsToGain(random.normal(0, deviation));
  for (let start = 0; start < clip.length; start += stride) {
    const slope = (decibelsToGain(random.normal(0, deviation)) - gain) / stride;
    for (let i = start; i < Math.min(start + stride, clip.length); i++, gain += slope) clip[i] *= gain;
  }
}
