// A recording keeps the rate and the channels that it begins with, whatever comes later.
import { Resampler } from './resampler.ts';
import { type Block, endOf } from './track.ts';

/** Frames (a frame is one sample of every channel), and the number of the first of them in the recording. */
export interface Frames {
  position: number;
  channels: Float32Array[];
}

export async function* conform(
  blocks: AsyncIterable<Block>,
  { sampleRate, channelCount }: { sampleRate: number; channelCount: number },
): AsyncGenerator<Frames, void> {
  let converter: RateConverter | undefined;
  for await (const block of blocks) {
    const channels = remix(block.channels, channelCount);
    const position = Math.round(block.time * block.sampleRate);
    if (converter && converter.fromRate !== block.sampleRate) {
      yield converter.flush();
      converter = undefined;
    }
    if (block.sampleRate !== sampleRate) converter ??= new RateConverter(block.sampleRate, sampleRate, channelCount);
    if (converter) yield* converter.push({ position, channels });
    else yield { position, channels };
  }
  if (converter) yield converter.flush();
}

/** Nothing says which of the new channels continues which of the old, so each gets the mean of all. */
function remix(channels: Float32Array[], count: number): Float32Array[] {
  return channels.length === count ? channels : new Array(count).fill(meanOf(channels));
}

export function meanOf(channels: readonly Float32Array[]): Float32Array {
  if (channels.length === 1) return channels[0];
  const mean = new Float32Array(channels[0].length);
  for (const samples of channels) for (let i = 0; i < mean.length; i++) mean[i] += samples[i] / channels.length;
  return mean;
}

class RateConverter {
  readonly fromRate: number;
  readonly #toRate: number;
  readonly #resamplers: Resampler[];
  #nextInput = Number.NaN;
  #nextOutput = 0;

  constructor(fromRate: number, toRate: number, channelCount: number) {
    this.fromRate = fromRate;
    this.#toRate = toRate;
    this.#resamplers = Array.from({ length: channelCount }, () => new Resampler(fromRate, toRate));
  }

  *push({ position, channels }: Frames): Generator<Frames> {
    if (position !== this.#nextInput) {
      if (!Number.isNaN(this.#nextInput)) yield this.flush();
      // From a whole second, the filter's phase is the same wherever reading began.
      const second = Math.floor(position / this.fromRate);
      const silence = new Float32Array(position - second * this.fromRate);
      this.#nextOutput = second * this.#toRate;
      this.#place(this.#resamplers.map((resampler) => resampler.push(silence)));
    }
    this.#nextInput = position + channels[0].length;
    yield this.#place(this.#resamplers.map((resampler, index) => resampler.push(channels[index])));
  }

  flush(): Frames {
    return this.#place(this.#resamplers.map((resampler) => resampler.flush()));
  }

  #place(channels: Float32Array[]): Frames {
    const position = this.#nextOutput;
    this.#nextOutput += channels[0].length;
    return { position, channels };
  }
}

/** More than any codec pads with. */
const MAX_PADDING_SECONDS = 0.3;

/** Drops what follows `end` seconds, unless there is so much of it that the header must be wrong. */
export async function* withoutPadding(blocks: AsyncIterable<Block>, end = Infinity): AsyncGenerator<Block> {
  const held: Block[] = [];
  for await (const block of blocks) {
    const { time, sampleRate, channels } = block;
    const kept = Math.max(0, Math.round((end - time) * sampleRate));
    if (kept >= channels[0].length || endOf(block) > end + MAX_PADDING_SECONDS) {
      yield* held.splice(0);
      yield block;
      continue;
    }
    held.push({ time: time + kept / sampleRate, sampleRate, channels: channels.map((all) => all.slice(kept)) });
    if (kept > 0) yield { time, sampleRate, channels: channels.map((all) => all.subarray(0, kept)) };
  }
}
