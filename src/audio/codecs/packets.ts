import { type Block, isPlausibleGap } from '../track.ts';

/** A codec whose packets come out of a container. */
export interface PacketDecoder {
  readonly sampleRate: number;
  readonly channelCount: number;
  readonly bitDepth?: number;
  /** Frames at the beginning that are the encoder's own. */
  readonly delay: number;
  /** How many frames a packet holds, for a codec that can tell without decoding. */
  lengthOf?(packet: Uint8Array): number;
  /** An array a channel, valid until the next call. */
  decode(packet: Uint8Array): Float32Array[];
  close(): void;
}

export function planesOf(samples: Float32Array, count: number, length: number, stride = length): Float32Array[] {
  const planes: Float32Array[] = [];
  for (let index = 0; index < count; index++) planes.push(samples.subarray(index * stride, index * stride + length));
  return planes;
}

/** Decoded ahead of the first frame that is wanted, so that the codec's state has settled by then. */
const PRE_ROLL_SECONDS = 3;
const BLOCK_FRAMES = 1 << 15;

/** Keeps count of where packets lie, skips those that lie well before frame `from`, and joins the rest into blocks. */
export class PacketPlayer {
  /** Where the next packet begins. */
  position: number;
  readonly #decoder: PacketDecoder;
  readonly #decodeFrom: number;
  #planes: Float32Array[] = [];
  #held = 0;

  constructor(decoder: PacketDecoder, from: number, start = 0) {
    this.#decoder = decoder;
    this.#decodeFrom = from - PRE_ROLL_SECONDS * decoder.sampleRate;
    this.position = start - decoder.delay;
  }

  /** Whether enough is held for a block. */
  get full(): boolean {
    return this.#held >= BLOCK_FRAMES;
  }

  push(packet: Uint8Array): void {
    if (this.#decoder.lengthOf && this.position < this.#decodeFrom) {
      this.position += this.#decoder.lengthOf(packet);
      return;
    }
    const channels = this.#decoder.decode(packet);
    const { length } = channels[0];
    if (length === 0) return;
    if (this.#held + length > (this.#planes[0]?.length ?? 0)) this.#grow(2 * (this.#held + length));
    for (const [channel, samples] of channels.entries()) this.#planes[channel].set(samples, this.#held);
    this.#held += length;
    this.position += length;
  }

  /** What is held, up to frame `end`. It is valid until the next `push`. */
  *take(end = Infinity): Generator<Block> {
    const position = this.position - this.#held;
    const length = Math.min(this.#held, end - position);
    this.#held = 0;
    if (length > 0) yield { position, channels: this.#planes.map((plane) => plane.subarray(0, length)) };
  }

  /** Follows the container's clock over lost packets. Call `take` first. */
  jumpTo(position: number): void {
    if (isPlausibleGap(position - this.position, this.#decoder.sampleRate)) this.position = position;
  }

  #grow(capacity: number): void {
    const { channelCount } = this.#decoder;
    const planes = planesOf(new Float32Array(channelCount * capacity), channelCount, capacity);
    for (const [channel, plane] of this.#planes.entries()) planes[channel].set(plane);
    this.#planes = planes;
  }
}
