import { MPEGDecoder } from 'mpg123-decoder';
import { planesOf } from './packets.ts';
import { type WasmCodec, WasmLease } from './wasm-codec.ts';

interface Mpg123 extends WasmCodec {
  mpeg_frame_decoder_create(decoderAddress: number, gapless: number): number;
  mpeg_decoder_feed(decoder: number, bytes: number, count: number): number;
  mpeg_decoder_read(decoder: number, output: number, size: number, length: number, rate: number, error: number): number;
  mpeg_frame_decoder_destroy(decoder: number): void;
}

export interface MpegDecoder {
  /** Takes whole frames, and yields two channels at a time (mono comes twice), each valid until the next. */
  decode(frames: Uint8Array): Iterable<Float32Array[]>;
  close(): void;
}

export const MAX_INPUT_BYTES = 1 << 16;
/** What the package's C code reads into. */
const OUTPUT_FLOATS = 2889 * 16 * 2;
const OK = 0;
const NEW_FORMAT = -11;

const lend = WasmLease.lender<Mpg123>(() => new MPEGDecoder());

export async function createMpegDecoder(): Promise<MpegDecoder> {
  const lease = await lend();
  const { codec } = lease;
  const input = lease.bytes(MAX_INPUT_BYTES);
  const output = lease.floats(OUTPUT_FLOATS);
  const results = lease.ints(3);
  const at = results.byteOffset;
  codec.mpeg_frame_decoder_create(at, 0);
  const decoder = results[0];

  return {
    *decode(frames) {
      input.set(frames);
      codec.mpeg_decoder_feed(decoder, input.byteOffset, frames.length);
      for (let status = OK; status === OK || status === NEW_FORMAT; ) {
        results[0] = 0;
        status = codec.mpeg_decoder_read(decoder, output.byteOffset, output.length, at, at + 4, at + 8);
        if (results[0] > 0) yield planesOf(output, 2, results[0]);
      }
    },
    close() {
      codec.mpeg_frame_decoder_destroy(decoder);
      lease.end();
    },
  };
}
