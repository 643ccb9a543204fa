import { logit, sigmoid } from '../dsp/scales.ts';
import type { Frames } from '../timeline/frames.ts';
import { HOP } from './features.ts';
import type { Logits } from './network.ts';
import { CLASSES, FRAMES_PER_SCORE, type LayerShape, type OverlapModelOf } from './shape.ts';

/** Samples per frame of scores: 20 ms. */
export const SCORE_SAMPLES = HOP * FRAMES_PER_SCORE;
/** A recording of fewer frames than this, 0.1 s, is too short to hold a syllable. */
const FEWEST_FRAMES = 5;

/** Turns the network's logits into smoothed and calibrated scores. Nobody speaks where the samples stand still. */
export class Scores {
  readonly #model: OverlapModelOf<LayerShape>;
  /** Frames on each side in the mean. */
  readonly #radius: number;
  /** For each frame that has samples but no logits yet, whether the signal moves in it. */
  #sounding: boolean[] = [];
  #scored = 0;
  #sampleCount = 0;
  #lastSample: number | undefined;
  /** Probabilities of the frames that are still to be given out, after those `#given` that their means need. */
  #several: number[] = [];
  #anybody: number[] = [];
  #given = 0;

  constructor(model: OverlapModelOf<LayerShape>) {
    this.#model = model;
    this.#radius = (model.smoothing - 1) / 2;
  }

  /** Must see the samples before their logits come. */
  addSamples(samples: Float32Array): void {
    const sounding = this.#sounding;
    for (let start = 0; start < samples.length; ) {
      const seen = this.#sampleCount % SCORE_SAMPLES;
      const end = Math.min(samples.length, start + SCORE_SAMPLES - seen);
      if (seen === 0) sounding.push(false);
      sounding[sounding.length - 1] ||= differsFrom(this.#lastSample ?? samples[0], samples, start, end);
      this.#lastSample = samples[end - 1];
      this.#sampleCount += end - start;
      start = end;
    }
  }

  /** The last step may have a frame more than the recording. */
  addLogits({ integers, stride, unit }: Logits): void {
    const stepLogits = (CLASSES * this.#model.framesPerStep) / FRAMES_PER_SCORE;
    const isLongEnough = this.#sampleCount >= FEWEST_FRAMES * SCORE_SAMPLES;
    for (let step = 0; step < integers.length; step += stride) {
      for (let at = step; at < step + stepLogits && this.#scored < this.#sounding.length; at += CLASSES) {
        const top = Math.max(integers[at], integers[at + 1], integers[at + 2]);
        const nobody = Math.exp((integers[at] - top) * unit);
        const one = Math.exp((integers[at + 1] - top) * unit);
        const several = Math.exp((integers[at + 2] - top) * unit);
        const share = this.#sounding[this.#scored++] && isLongEnough ? 1 / (nobody + one + several) : 0;
        this.#several.push(several * share);
        this.#anybody.push((one + several) * share);
      }
    }
  }

  /** The frames whose neighbours have come. */
  take(): Frames {
    return this.#give(this.#several.length - this.#radius);
  }

  /** The remaining frames, which ends the recording. */
  flush(): Frames {
    return this.#give(this.#several.length);
  }

  #give(end: number): Frames {
    const count = Math.max(0, end - this.#given);
    const frames = { overlap: new Float32Array(count), speech: new Float32Array(count) };
    if (count === 0) return frames;
    const { slope, offset } = this.#model.calibration;
    for (let i = 0; i < count; i++) {
      const several = centredMean(this.#several, this.#given + i, this.#radius);
      frames.overlap[i] = sigmoid(slope * logit(Math.min(1, several)) + offset);
      frames.speech[i] = centredMean(this.#anybody, this.#given + i, this.#radius);
    }
    this.#given = Math.min(end, this.#radius);
    this.#several = this.#several.slice(end - this.#given);
    this.#anybody = this.#anybody.slice(end - this.#given);
    this.#sounding = this.#sounding.slice(this.#scored);
    this.#scored = 0;
    return frames;
  }
}

function differsFrom(value: number, samples: Float32Array, start: number, end: number): boolean {
  for (let i = start; i < end; i++) if (samples[i] !== value) return true;
  return false;
}

/** Over the values that exist. */
function centredMean(values: number[], centre: number, radius: number): number {
  const start = Math.max(0, centre - radius);
  const end = Math.min(values.length, centre + radius + 1);
  let sum = 0;
  for (let i = start; i < end; i++) sum += values[i];
  return sum / (end - start);
}
