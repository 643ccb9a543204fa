import { FloatQueue } from '../dsp/float-queue.ts';
import { Workspace } from '../kernels/workspace.ts';

/** Channels are compared in ticks of 40 ms. */
export const TICKS_A_SECOND = 25;
/** Seconds over which a channel's polarity is judged. */
export const POLARITY_SECONDS = 2;
/** A channel that correlates with the others below this is inverted, or it would cancel them. */
const OPPOSED = -0.5;
/** Differences between samples this far apart, in seconds, pass speech and drop DC offset, hum and rumble. */
const DIFFERENCE_SECONDS = 1 / 4000;

/** The channels' mean products in one tick: `[a · channelCount + b]`, for b ≤ a. */
export type Covariance = Float64Array;
/** `seconds` is the time at which the tick ends. */
export type TickListener = (covariance: Covariance, seconds: number) => void;

/** Mixes channels to mono without losing any of them to opposite phase. Any chunking gives the same samples. */
export class Downmixer {
  readonly #sampleRate: number;
  readonly #onTick: TickListener | undefined;
  readonly #workspace = new Workspace();
  readonly #channels: Float32Array[];
  readonly #mix: Float32Array;
  readonly #mixed = new FloatQueue();
  readonly #recent: Covariance[] = [];
  #tick = 0;
  #held = 0;

  constructor(sampleRate: number, channelCount: number, onTick?: TickListener) {
    this.#sampleRate = sampleRate;
    this.#onTick = onTick;
    const capacity = Math.ceil(sampleRate / TICKS_A_SECOND) + 4;
    [this.#mix, ...this.#channels] = Array.from({ length: channelCount + 1 }, () =>
      this.#workspace.reserve(4 * capacity),
    ).map((address) => this.#workspace.floats(address, capacity));
  }

  /** The mix of every tick that these samples complete, valid until the next call. */
  push(channels: readonly Float32Array[]): Float32Array {
    const { length } = channels[0];
    for (let read = 0; read < length; ) {
      const tickLength = this.#tickStart(this.#tick + 1) - this.#tickStart(this.#tick);
      const count = Math.min(tickLength - this.#held, length - read);
      for (const [index, samples] of channels.entries()) {
        this.#channels[index].set(samples.subarray(read, read + count), this.#held);
      }
      read += count;
      this.#held += count;
      if (this.#held < tickLength) break;
      this.#mixed.push(this.#mixTick());
    }
    return this.#mixed.take(Infinity);
  }

  flush(): Float32Array {
    return this.#held > 0 ? this.#mixTick().slice() : new Float32Array(0);
  }

  #tickStart(tick: number): number {
    return Math.floor((tick * this.#sampleRate) / TICKS_A_SECOND);
  }

  #mixTick(): Float32Array {
    const covariance = this.#measure();
    this.#onTick?.(covariance, (this.#tick + 1) / TICKS_A_SECOND);
    if (this.#recent.push(covariance) > POLARITY_SECONDS * TICKS_A_SECOND) this.#recent.shift();

    const mix = this.#mix.subarray(0, this.#held).fill(0);
    for (const [index, sign] of this.#polarities().entries()) {
      const gain = sign / this.#channels.length;
      this.#workspace.kernels.addWeighted(mix.byteOffset, this.#channels[index].byteOffset, mix.length, gain);
    }
    this.#held = 0;
    this.#tick++;
    return mix;
  }

  #measure(): Covariance {
    const channels = this.#channels;
    const lag = Math.max(1, Math.round(this.#sampleRate * DIFFERENCE_SECONDS));
    const count = Math.max(0, this.#held - lag) & ~3;
    const covariance = new Float64Array(channels.length ** 2);
    for (let a = 0; a < channels.length; a++) {
      for (let b = 0; b <= a; b++) {
        const sum = this.#workspace.kernels.differenceProduct(
          channels[a].byteOffset,
          channels[b].byteOffset,
          count,
          lag,
        );
        covariance[a * channels.length + b] = sum / Math.max(1, count);
      }
    }
    return covariance;
  }

  /** Each channel in turn is compared with the mix of those before it. */
  #polarities(): number[] {
    const size = this.#channels.length;
    const product = (a: number, b: number) => this.#recent.reduce((sum, tick) => sum + tick[a * size + b], 0);
    const signs = [1];
    let mixPower = product(0, 0);
    for (let channel = 1; channel < size; channel++) {
      const power = product(channel, channel);
      const shared = signs.reduce((sum, sign, other) => sum + sign * product(channel, other), 0);
      signs.push(shared < OPPOSED * Math.sqrt(power * mixPower) ? -1 : 1);
      mixPower += power + 2 * signs[channel] * shared;
    }
    return signs;
  }
}

/** The two of `count` channels, two or more, that have the highest values. */
export function highestTwo(count: number, value: (channel: number) => number): [number, number] {
  let [first, second] = [0, 1];
  for (let channel = 1; channel < count; channel++) {
    if (value(channel) > value(first)) [first, second] = [channel, first];
    else if (value(channel) > value(second)) second = channel;
  }
  return [first, second];
}
