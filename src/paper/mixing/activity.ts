import { mean, meanSquare, splitRows } from '../../dsp/arrays.ts';
import { HopBuffer } from '../../dsp/hops.ts';
import { ACTIVE_RANGE, activePower, bridgePauses, LONGEST_PAUSE, powerAboveNoise } from '../../dsp/speech-level.ts';
import { framesIn, spanOf } from '../../timeline/frames.ts';
import { union } from '../../timeline/spans.ts';
import type { Span } from '../../timeline/types.ts';

const FRAME_SECONDS = 0.01;
/** Whatever the noise, a frame within 10 dB of the level is active. */
const ALWAYS_ACTIVE = 0.1;
/** 150 dB below full scale: what rounding leaves of a constant signal. */
const SILENT_POWER = 1e-15;

/** One talker's speech in a whole recording. */
export interface Activity {
  /** The mean power while the talker is active, and 0 for silence. */
  power: number;
  /** When that is, short pauses included. */
  spans: Span[];
}

/** Measures a recording of one talker, block by block. */
export class ActivityMeter {
  readonly #sampleRate: number;
  readonly #frameLength: number;
  readonly #frames: HopBuffer;
  readonly #powers: number[] = [];

  constructor(sampleRate: number) {
    this.#sampleRate = sampleRate;
    this.#frameLength = Math.ceil(sampleRate * FRAME_SECONDS);
    this.#frames = new HopBuffer(this.#frameLength);
  }

  push(samples: Float32Array): this {
    for (const frame of splitRows(this.#frames.push(samples), this.#frameLength)) {
      // A DC offset is no speech.
      this.#powers.push(meanSquare(frame) - mean(frame) ** 2);
    }
    return this;
  }

  get activity(): Activity {
    const level = activePower(this.#powers);
    if (level < SILENT_POWER) return { power: 0, spans: [] };
    const least = Math.max(level * ACTIVE_RANGE, Math.min(powerAboveNoise(this.#powers), level * ALWAYS_ACTIVE));
    const step = this.#frameLength / this.#sampleRate;
    const active = bridgePauses(
      this.#powers.map((power) => power > least),
      framesIn(LONGEST_PAUSE, step),
    );
    return {
      power: mean(this.#powers.filter((power) => power > least)),
      spans: union(
        active.flatMap((isActive, from) => (isActive ? [spanOf({ from, to: from + 1 }, step, Infinity)] : [])),
      ),
    };
  }
}
