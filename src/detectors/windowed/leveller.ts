import { concatenate, splitRows } from '../../dsp/arrays.ts';
import { HopBuffer } from '../../dsp/hops.ts';
import {
  ACTIVE_RANGE,
  activePower,
  bridgePauses,
  LONGEST_PAUSE,
  meanSquare,
  powerAboveNoise,
} from '../../dsp/speech-level.ts';
import { framesIn } from '../../timeline/frames.ts';
import { HOP_LENGTH, SAMPLE_RATE, STEP } from './frames.ts';

/** The RMS that active speech is brought to. */
export const SPEECH_RMS = 0.05;

/** The level is measured this far to both sides, so that all of a 2 s clip gets one gain. */
const REACH = framesIn(2, STEP);
/** The level is measured anew after this many frames, and the gain glides in between. */
const BLOCK = framesIn(0.1, STEP);
const PAUSE = framesIn(LONGEST_PAUSE, STEP);
/** Rustle in a long pause is not speech while it stays 30 dB under the level of the last 10 s. */
const REMEMBERED_BLOCKS = framesIn(10, BLOCK * STEP);
const BELOW_REMEMBERED = 10 ** -3;
/** 180 dB below full scale. Nothing is amplified from lower than this. */
const SILENT_POWER = 1e-18;
/** A first-order high-pass at 20 Hz removes any DC offset. */
const DC_POLE = Math.exp((-2 * Math.PI * 20) / SAMPLE_RATE);

export interface LevelledAudio {
  /** Whole frames. */
  samples: Float32Array;
  /** Whether anybody speaks, for each of those frames. */
  speech: boolean[];
}

/** Brings speech to one level and tells it from silence and steady noise. Any chunking gives the same output. */
export class Leveller {
  static readonly lookAhead: number = (REACH + BLOCK) * STEP;
  /** Seconds of earlier audio that bear on a frame. */
  static readonly memory: number = (REACH + REMEMBERED_BLOCKS * BLOCK) * STEP;

  readonly #hops = new HopBuffer(HOP_LENGTH);
  /** Frames that have not gone out yet. */
  readonly #waiting: Float32Array[] = [];
  /** The power of the waiting frames, after that of up to REACH earlier ones. */
  readonly #powers: number[] = [];
  #offset: number | undefined;
  #gain: number | undefined;
  readonly #recentLevels: number[] = [];

  push(samples: Float32Array): LevelledAudio {
    this.#accept(this.#hops.push(this.#removeOffset(samples)));
    return this.#release(REACH + BLOCK);
  }

  flush(): LevelledAudio {
    this.#accept(this.#hops.flush());
    return this.#release(1);
  }

  #removeOffset(samples: Float32Array): Float32Array {
    const centred = new Float32Array(samples.length);
    let offset = this.#offset ?? samples[0];
    for (let n = 0; n < samples.length; n++) {
      const deviation = samples[n] - offset;
      centred[n] = deviation * deviation > SILENT_POWER ? deviation : 0;
      offset = samples[n] - DC_POLE * centred[n];
    }
    this.#offset = offset;
    return centred;
  }

  #accept(samples: Float32Array): void {
    for (const frame of splitRows(samples, HOP_LENGTH)) {
      this.#waiting.push(frame);
      this.#powers.push(meanSquare(frame));
    }
  }

  /** Levels block after block, for as long as `needed` frames are waiting. */
  #release(needed: number): LevelledAudio {
    const speech: boolean[] = [];
    const past = this.#powers.length - this.#waiting.length;
    while (this.#waiting.length - speech.length >= needed) {
      const done = speech.length;
      const first = Math.max(0, past + done - REACH);
      const nearby = this.#powers.slice(first, past + done + BLOCK + REACH);
      const level = activePower(nearby);
      this.#amplify(this.#waiting.slice(done, done + BLOCK), level);
      speech.push(...this.#findSpeech(nearby, past + done - first, level));
    }
    this.#powers.splice(0, past + speech.length - REACH);
    return { samples: concatenate(this.#waiting.splice(0, speech.length)), speech };
  }

  #amplify(frames: Float32Array[], level: number): void {
    const target = SPEECH_RMS / Math.sqrt(level + SILENT_POWER);
    let gain = this.#gain ?? target;
    const slope = (target - gain) / (BLOCK * HOP_LENGTH);
    for (const frame of frames) for (let n = 0; n < HOP_LENGTH; n++, gain += slope) frame[n] *= gain;
    this.#gain = target;
  }

  /** For the block that begins at `powers[start]`. */
  #findSpeech(powers: number[], start: number, level: number): boolean[] {
    if (this.#recentLevels.push(level) > REMEMBERED_BLOCKS) this.#recentLevels.shift();
    const remembered = Math.max(...this.#recentLevels);
    const least = Math.max(level * ACTIVE_RANGE, remembered * BELOW_REMEMBERED, powerAboveNoise(powers));
    const before = Math.min(start, PAUSE);
    const loud = powers.slice(start - before, start + BLOCK + PAUSE).map((power) => power > least);
    return bridgePauses(loud, PAUSE).slice(before, before + BLOCK);
  }
}
