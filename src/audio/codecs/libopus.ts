import { OpusDecoder } from 'opus-decoder';
import { MAX_CHANNELS } from '../limits.ts';

/** What the package's WebAssembly exports. Its memory never grows. */
interface Exports {
  readonly HEAP: ArrayBuffer;
  malloc(bytes: number): number;
  opus_frame_decoder_create(
    sampleRate: number,
    channelCount: number,
    streamCount: number,
    coupledCount: number,
    mapping: number,
    preSkip: number,
    forceStereo: number,
  ): number;
  opus_frame_decode_float_deinterleaved(decoder: number, packet: number, bytes: number, output: number): number;
  opus_frame_decoder_destroy(decoder: number): void;
}

/** How a packet's streams make up the channels (RFC 7845, section 5.1.1). */
export interface StreamLayout {
  streamCount: number;
  coupledCount: number;
  mapping: number[];
}

/** 120 ms at 48 kHz. */
export const MAX_PACKET_FRAMES = 5760;
/** 61,440 bytes for each stream (RFC 7845, section 6). */
const MAX_PACKET_BYTES = 61440 * MAX_CHANNELS;
/** The C code leaks 23 kB for each channel of each stream, from a heap of 29 MB, and does not notice when it is full. */
const LIFETIME_CHANNELS = 256;

/**
 * The C functions under the opus-decoder package. Its class copies every packet's samples three times, prints errors
 * to the console and needs a new instance for each stream. package.json pins the version, since this is not public.
 */
export class LibOpus {
  /** A packet's channels, one after another. */
  readonly output: Float32Array;
  readonly #input: Uint8Array;
  readonly #wasm: Exports;
  #decoder = 0;
  #channelsSoFar = 0;

  private constructor(wasm: Exports) {
    const samples = MAX_PACKET_FRAMES * MAX_CHANNELS;
    this.#wasm = wasm;
    this.#input = new Uint8Array(wasm.HEAP, wasm.malloc(MAX_PACKET_BYTES), MAX_PACKET_BYTES);
    this.output = new Float32Array(wasm.HEAP, wasm.malloc(4 * samples), samples);
  }

  static async load(): Promise<LibOpus> {
    const owner = new OpusDecoder();
    await owner.ready;
    return new LibOpus((owner as unknown as { _common: { wasm: Exports } })._common.wasm);
  }

  get reusable(): boolean {
    return this.#channelsSoFar < LIFETIME_CHANNELS;
  }

  /** Begins a new stream. */
  reset(sampleRate: number, { streamCount, coupledCount, mapping }: StreamLayout): void {
    const { opus_frame_decoder_create: create, opus_frame_decoder_destroy: destroy } = this.#wasm;
    if (this.#decoder) destroy(this.#decoder);
    this.#channelsSoFar += mapping.length;
    this.#input.set(mapping);
    this.#decoder = create(sampleRate, mapping.length, streamCount, coupledCount, this.#input.byteOffset, 0, 0);
  }

  /** Returns the frames that are now in `output`, or less than 0 for a damaged packet. */
  decode(packet: Uint8Array): number {
    if (packet.length > MAX_PACKET_BYTES) return -1;
    const { opus_frame_decode_float_deinterleaved: decode } = this.#wasm;
    this.#input.set(packet);
    return decode(this.#decoder, this.#input.byteOffset, packet.length, this.output.byteOffset);
  }
}
