import { type Block, type Findings, isPause, JITTER_SECONDS } from '../track.ts';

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
  decode(packets: Uint8Array[]): Promise<Decoded>;
}

export interface Decoded {
  /** Valid until the next call. */
  channels: Float32Array[];
  isDamaged?: boolean;
}

/** Packets for each call of a decoder: about a second. */
export const BATCH_PACKETS = 48;
/** Decoded ahead of the first frame that is wanted, so that the codec's state has settled by then. */
export const PRE_ROLL_SECONDS = 3;

/** Keeps count of where packets lie, and skips those that lie well before `from` seconds. */
export class PacketPlayer {
  readonly #decoder: PacketDecoder;
  readonly #findings: Findings;
  readonly #decodeFrom: number;
  #position: number;

  constructor(decoder: PacketDecoder, from: number, findings: Findings, start = 0) {
    const { sampleRate, delay, cycle = 1 } = decoder;
    this.#decoder = decoder;
    this.#findings = findings;
    this.#position = Math.round(start * sampleRate) - delay;
    const skippable = (from - PRE_ROLL_SECONDS) * sampleRate - this.#position;
    this.#decodeFrom = this.#position + cycle * Math.floor(skippable / cycle);
  }

  /** Seconds at which the next packet begins. */
  get time(): number {
    return this.#position / this.#decoder.sampleRate;
  }

  /** The audio of the next packets, up to `end` seconds. */
  async *play(packets: Uint8Array[], end = Infinity): AsyncGenerator<Block> {
    const decoder = this.#decoder;
    let skipped = 0;
    while (decoder.lengthOf && this.#position < this.#decodeFrom && skipped < packets.length) {
      this.#position += decoder.lengthOf(packets[skipped++]);
    }
    if (skipped === packets.length) return;
    const { time } = this;
    const { sampleRate } = decoder;
    const { channels, isDamaged } = await decoder.decode(packets.slice(skipped));
    this.#position += channels[0].length;
    if (isDamaged) this.#findings.damage.push({ start: Math.max(0, time), end: this.time });
    const length = Math.round((Math.min(this.time, end) - time) * sampleRate);
    if (length > 0) yield { time, sampleRate, channels: channels.map((samples) => samples.subarray(0, length)) };
  }

  /** Follows the container's clock to `time`, over a pause or, with `isLoss`, over lost packets. */
  follow(time: number, isLoss = false): void {
    const start = Math.max(0, this.time);
    if (isPause(time - this.time - (isLoss ? 0 : JITTER_SECONDS))) {
      this.#position = Math.round(time * this.#decoder.sampleRate);
    }
    if (isLoss) this.#findings.damage.push({ start, end: this.time });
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

/** The decoders print each damaged packet as well as reporting it. This mutes them for the length of one call. */
export function quietly<T>(call: () => T): T {
  const { error } = console;
  console.error = () => {};
  try {
    return call();
  } finally {
    console.error = error;
  }
}

/** By channel count, where Vorbis and Opus keep each of WAV's channels (Vorbis I, section 4.3.9). */
const WAV_ORDERS: Record<number, number[]> = {
  3: [0, 2, 1],
  5: [0, 2, 1, 3, 4],
  6: [0, 2, 1, 5, 3, 4],
  7: [0, 2, 1, 6, 5, 3, 4],
  8: [0, 2, 1, 7, 5, 6, 3, 4],
};

/** Reorders surround channels, so that a channel has one number in every format. */
export function inWavOrder(channels: Float32Array[]): Float32Array[] {
  return WAV_ORDERS[channels.length]?.map((index) => channels[index]) ?? channels;
}
