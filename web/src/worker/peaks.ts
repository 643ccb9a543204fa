import { quantile } from 'd3-array';
import { FloatQueue } from '../../../src/dsp/float-queue.ts';

const PEAK_SECONDS = 0.005;
/** A picture needs no more samples a second than this. */
const GLANCE_RATE = 4000;
const TOP_QUANTILE = 0.998;

/** A waveform's outline: even channels above the line and odd ones below, or a lone channel on both sides. */
export interface Peaks {
  /** Seconds a value. */
  readonly step: number;
  readonly sides: readonly Float32Array[];
  /** The level that fills the picture's height. */
  readonly top: number;
}

export class PeakMeter {
  readonly #step: number;
  readonly #samplesAPeak: number;
  readonly #stride: number;
  readonly #sides: FloatQueue[];
  #position = 0;
  #loudest = 0;

  constructor(sampleRate: number, channelCount: number) {
    this.#samplesAPeak = Math.round(PEAK_SECONDS * sampleRate);
    this.#step = this.#samplesAPeak / sampleRate;
    this.#stride = Math.ceil(sampleRate / GLANCE_RATE);
    this.#sides = Array.from({ length: Math.min(2, channelCount) }, () => new FloatQueue());
  }

  /** Valid until the next `push`. */
  get peaks(): Peaks {
    return { step: this.#step, sides: this.#sides.map((side) => side.values), top: this.#loudest };
  }

  /** Copies, since posting a view would post all the room behind it. A few clicks or coughs do not set the scale. */
  finish(): Peaks {
    const sides = this.#sides.map((side) => side.values.slice());
    return { step: this.#step, sides, top: Math.max(...sides.map((side) => quantile(side, TOP_QUANTILE) ?? 0)) };
  }

  push(channels: readonly Float32Array[]): void {
    const [size, stride, from] = [this.#samplesAPeak, this.#stride, this.#position];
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
