import { type Block, isPlausibleGap } from '../track.ts';

/** A codec whose packets come out of a container. Its WebAssembly loads with the first packets, not before. */
export interface PacketDecoder {
  readonly sampleRate: number;
  readonly channelCount: number;
  readonly bitDepth?: number;
  /** Frames at the beginning that are the encoder's own. */
  readonly delay: number;
  /** Decoding must begin a whole number of these frames into the stream, or its rounding differs. */
  readonly cycle?: number;
  /** How many frames a packet holds, for a codec that can tell without decoding. */
  lengthOf?(packet: Uint8Array): number;
  /** An array a channel, valid until the next call. */
  decode(packets: Uint8Array[]): Promise<Float32Array[]>;
}

/** Packets for each call of a decoder: about a second. */
export const BATCH_PACKETS = 48;
/** Decoded ahead of the first frame that is wanted, so that the codec's state has settled by then. */
const PRE_ROLL_SECONDS = 3;

/** Keeps count of where packets lie, and skips those that lie well before frame `from`. */
export class PacketPlayer {
  /** Where the next packet begins. */
  position: number;
  readonly #decoder: PacketDecoder;
  readonly #decodeFrom: number;

  constructor(decoder: PacketDecoder, from: number, start = 0) {
    this.#decoder = decoder;
    this.position = start - decoder.delay;
    const { sampleRate, cycle = 1 } = decoder;
    const skippable = from - PRE_ROLL_SECONDS * sampleRate - this.position;
    this.#decodeFrom = this.position + cycle * Math.floor(skippable / cycle);
  }

  /** Passes over the packets that need no decoding, and returns the rest. */
  skip(packets: Uint8Array[]): Uint8Array[] {
    let skipped = 0;
    while (this.#decoder.lengthOf && this.position < this.#decodeFrom && skipped < packets.length) {
      this.position += this.#decoder.lengthOf(packets[skipped++]);
    }
    return packets.slice(skipped);
  }

  /** The audio of the next packets, up to frame `end` and less `padding` frames. */
  async *play(packets: Uint8Array[], { end = Infinity, padding = 0 } = {}): AsyncGenerator<Block> {
    const wanted = this.skip(packets);
    if (wanted.length === 0) return;
    const { position } = this;
    const channels = await this.#decoder.decode(wanted);
    this.position += channels[0].length;
    const length = Math.min(this.position - padding, end) - position;
    if (length > 0) yield { position, channels: channels.map((samples) => samples.subarray(0, length)) };
  }

  /** Follows the container's clock over lost packets. */
  jumpTo(position: number): void {
    if (isPlausibleGap(position - this.position, this.#decoder.sampleRate)) this.position = position;
  }
}

export function silence(channelCount: number, length: number): Float32Array[] {
  return Array.from({ length: channelCount }, () => new Float32Array(length));
}

/** Waits for a new decoder's WebAssembly. It goes with the decoder, so nothing has to be freed. */
export async function whenReady<T extends { ready: Promise<void> }>(decoder: T): Promise<T> {
  await decoder.ready;
  return decoder;
}
