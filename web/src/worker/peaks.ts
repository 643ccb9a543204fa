import { quantile } from 'd3-array';
import { concatenate } from '../../../src/dsp/arrays.ts';
import { FloatQueue } from '../../../src/dsp/float-queue.ts';

const PEAK_SECONDS = 0.005;
/** A picture needs no more samples per second than this. */
const GLANCE_RATE = 4000;
const TOP_QUANTILE = 0.998;

/** A waveform's outline: even channels above the line and odd ones below, or a lone channel on both sides. */
export interface Peaks {
  /** Seconds per value. */
  readonly step: number;
  readonly sides: readonly Float32Array[];
  /** The level that fills the picture's height. */
  readonly top: number;
}

export const joinPeaks = (parts: readonly Peaks[]): Peaks => ({
  step: parts[0].step,
  sides: parts[0].sides.map((_, side) => concatenate(parts.map(({ sides }) => sides[side] ?? sides[0]))),
  top: Math.max(...parts.map(({ top }) => top)),
});

export class PeakMeter {
  readonly #step: number;
  readonly #samplesPerPeak: number;
  readonly #stride: number;
  readonly #sides: FloatQueue[];
  #position = 0;
  #loudest = 0;

  constructor(sampleRate: number, channelCount: number) {
    this.#samplesPerPeak = Math.round(PEAK_SECONDS * sampleRate);
    this.#step = this.#samplesPerPeak / sampleRate;
    this.#stride = Math.ceil(sampleRate / GLANCE_RATE);
    this.#sides = Array.from({ length: Math.min(2, channelCount) }, () => new FloatQueue());
  }

  /** Valid until the next `push`. */
  get peaks(): Peaks {
    return { step: this.#step, sides: this.#sides.map((side) => side.values), top: this.#loudest };
  }

  /** Copies of the peaks between two times. A few clicks or coughs do not set the scale. */
  finish(start = 0, end = Infinity): Peaks {
    const [from, to] = [start, end].map((time) => Math.round(time / this.#step));
    const sides = this.#sides.map((side) => side.values.slice(from, to));
    return { step: this.#step, sides, top: Math.max(...sides.map((side) => quantile(side, TOP_QUANTILE) ?? 0)) };
  }

  push(channels: readonly Float32Array[]): void {
    const [size, stride, from] = [this.#samplesPerPeak, this.#stride, this.#position];
    this.#position += channels[0].length;
    const count = Math.ceil(this.#position / size);
    for (const side of this.#sides) side.push(new Float32Array(count - side.length));
    for (const [channel, samples] of channels.entries()) {
      const { values } = this.#sides[channel % 2];
      for (let index = Math.floor(from / size); index < count; index++) {
        const end = Math.min(samples.length, (index + 1) * size - from);
        let peak = values[index];
        for (let i = Math.max(0, index * size - from); i < end; i += stride) {
          const level = Math.abs(samples[i]);
          if (level > peak) peak = level;
        }
        values[index] = peak;
        if (peak > this.#loudest) this.#loudest = peak;
      }
    }
  }
}
