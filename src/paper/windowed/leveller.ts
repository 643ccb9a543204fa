import { concatenate, meanSquare, splitRows } from '../../dsp/arrays.ts';
import { HopBuffer } from '../../dsp/hops.ts';
import { ACTIVE_RANGE, activePower, bridgePauses, LONGEST_PAUSE, powerAboveNoise } from '../../dsp/speech-level.ts';
import { framesIn } from '../../timeline/frames.ts';
import { HOP_LENGTH, SAMPLE_RATE, STEP } from './frames.ts';
import { VoicingDetector } from './voicing.ts';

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
/** Noise that comes and goes is not speech unless, within a second, 5% of the frames are both loud and voiced. */
const VOICING_REACH = framesIn(1, STEP);
const LEAST_VOICED_SHARE = 0.05;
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

/** Brings speech to one level and tells it from silence and noise. Any chunking gives the same output. */
export class Leveller {
  static readonly lookAhead: number = (REACH + BLOCK) * STEP;
  /** Seconds of earlier audio that bear on a frame. */
  static readonly memory: number = (REACH + REMEMBERED_BLOCKS * BLOCK) * STEP;

  readonly #hops = new HopBuffer(HOP_LENGTH);
  /** Frames that have not gone out yet. */
  readonly #waiting: Float32Array[] = [];
  /** The power of the waiting frames, after that of up to REACH earlier ones. */
  readonly #powers: number[] = [];
  /** The same, with 0 for frames that are not voiced. */
  readonly #voicedPowers: number[] = [];
  readonly #voicing = new VoicingDetector();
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
      const power = meanSquare(frame);
      this.#powers.push(power);
      this.#voicedPowers.push(this.#voicing.isVoiced(frame) ? power : 0);
    }
  }

  /** Levels block after block, for as long as `needed` frames are waiting. */
  #release(needed: number): LevelledAudio {
    const speech: boolean[] = [];
    const past = this.#powers.length - this.#waiting.length;
    while (this.#waiting.length - speech.length >= needed) {
      const done = speech.length;
      const nearby = around(this.#powers, past + done, REACH);
      const level = activePower(nearby);
      this.#amplify(this.#waiting.slice(done, done + BLOCK), level);
      speech.push(...this.#findSpeech(past + done, this.#loudPower(nearby, level)));
    }
    for (const powers of [this.#powers, this.#voicedPowers]) powers.splice(0, past + speech.length - REACH);
    return { samples: concatenate(this.#waiting.splice(0, speech.length)), speech };
  }

  #amplify(frames: Float32Array[], level: number): void {
    const target = SPEECH_RMS / Math.sqrt(level + SILENT_POWER);
    let gain = this.#gain ?? target;
    const slope = (target - gain) / (BLOCK * HOP_LENGTH);
    for (const frame of frames) for (let n = 0; n < HOP_LENGTH; n++, gain += slope) frame[n] *= gain;
    this.#gain = target;
  }

  /** The power above which a frame of the next block may be speech. */
  #loudPower(nearby: number[], level: number): number {
    if (this.#recentLevels.push(level) > REMEMBERED_BLOCKS) this.#recentLevels.shift();
    const remembered = Math.max(...this.#recentLevels);
    return Math.max(level * ACTIVE_RANGE, remembered * BELOW_REMEMBERED, powerAboveNoise(nearby));
  }

  #findSpeech(start: number, loudPower: number): boolean[] {
    const voiced = around(this.#voicedPowers, start, VOICING_REACH);
    const hasVoice = voiced.filter((power) => power > loudPower).length >= LEAST_VOICED_SHARE * voiced.length;
    const loud = around(this.#powers, start, PAUSE).map((power) => hasVoice && power > loudPower);
    const before = Math.min(start, PAUSE);
    return bridgePauses(loud, PAUSE).slice(before, before + BLOCK);
  }
}

/** The block that begins at `start`, with up to `reach` frames on each side. */
const around = (frames: number[], start: number, reach: number): number[] =>
  frames.slice(Math.max(0, start - reach), start + BLOCK + reach);
