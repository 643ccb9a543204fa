import { FloatQueue } from '../dsp/float-queue.ts';
import { framesIn } from '../timeline/frames.ts';
import { Sound } from './leakage.ts';

/** Seconds. A talker's pauses up to this long are bridged. */
const PAUSE_SECONDS = 0.54;
/** Seconds. A sound must last this long to count. */
const SHORTEST_SECONDS = 0.06;
/** Seconds of faint sound that may lead into a clear one, and follow it. */
const TAIL_SECONDS = 1;
const ONSET_SECONDS = 0.12;
/** Seconds added around a sound, for the soft edges of words. */
const EDGE_SECONDS = 0.04;

export const GATE_LOOK_AHEAD = PAUSE_SECONDS + ONSET_SECONDS;

/** Drops blips, bridges pauses and widens what is left. */
export class Gate {
  /** The frame after the last sound that counted. */
  lastSound = -Infinity;
  readonly #pause: number;
  readonly #shortest: number;
  readonly #edge: number;
  readonly #onset: number;
  readonly #tail: number;
  readonly flags = new Flags();
  #run = 0;
  #lastClear = -Infinity;

  constructor(step: number) {
    this.#pause = framesIn(PAUSE_SECONDS, step);
    this.#shortest = framesIn(SHORTEST_SECONDS, step);
    this.#edge = framesIn(EDGE_SECONDS, step);
    this.#onset = framesIn(ONSET_SECONDS, step);
    this.#tail = framesIn(TAIL_SECONDS, step);
  }

  push(sounds: Uint8Array): void {
    const first = this.flags.end;
    this.flags.extend(sounds.length);
    for (let frame = first; frame < first + sounds.length; frame++) {
      const sound = sounds[frame - first];
      this.#run = sound === Sound.None ? 0 : this.#run + 1;
      if (sound === Sound.Clear) this.#lastClear = frame;
      if (this.#run >= this.#shortest && frame - this.#lastClear <= this.#tail) {
        const start = frame + 1 - Math.min(this.#run, this.#onset);
        // Band levels lag by a frame.
        this.flags.raise(start - this.lastSound <= this.#pause ? this.lastSound : start - this.#edge - 1, frame + 1);
        this.lastSound = frame + 1;
      } else if (frame < this.lastSound + this.#edge - 1) this.flags.raise(frame, frame + 1);
    }
  }
}

/** A 0 or a 1 for each recent frame. */
class Flags {
  readonly #frames = new FloatQueue();
  /** The frame at the front of the queue. */
  #first = 0;

  get end(): number {
    return this.#first + this.#frames.length;
  }

  extend(count: number): void {
    this.#frames.push(new Float32Array(count));
  }

  raise(from: number, to: number): void {
    this.#frames.values.fill(1, Math.max(0, from - this.#first), to - this.#first);
  }

  read(from: number, to: number): Float32Array {
    this.#first += this.#frames.take(from - this.#first).length;
    return this.#frames.values.slice(0, to - from);
  }
}
