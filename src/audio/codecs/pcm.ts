import { Workspace } from '../../kernels/workspace.ts';
import type { PcmEncoding } from '../types.ts';

export const SAMPLE_BYTES: Record<PcmEncoding, number> = {
  u8: 1,
  s16le: 2,
  s24le: 3,
  s32le: 4,
  f32le: 4,
  f64le: 8,
  mulaw: 1,
  alaw: 1,
};

/** Samples per block, over all channels. */
const BLOCK_SAMPLES = 1 << 17;
/** Room for the kernels' last, partial vector. */
const SLACK_BYTES = 32;

/** The value of each byte. The two laws are those of ITU-T G.711. */
const BYTE_VALUES = {
  u8: (byte: number) => (byte - 128) / 128,
  mulaw(byte: number) {
    const code = ~byte;
    const magnitude = ((2 * (code & 15) + 33) << ((code >> 4) & 7)) - 33;
    return (code & 128 ? 0 - magnitude : magnitude) / 8192;
  },
  alaw(byte: number) {
    const code = byte ^ 0x55;
    const segment = (code >> 4) & 7;
    const magnitude = segment === 0 ? 2 * (code & 15) + 1 : (2 * (code & 15) + 33) << (segment - 1);
    return (code & 128 ? magnitude : -magnitude) / 4096;
  },
};

/** Turns interleaved samples into an array of floats a channel. */
export class PcmDecoder {
  /** Where the caller puts the bytes. It holds a whole number of frames. */
  readonly input: Uint8Array;
  readonly #encoding: PcmEncoding;
  readonly #workspace = new Workspace();
  readonly #table = this.#workspace.reserve(4 * 256);
  readonly #interleaved: number;
  readonly #planes: number[];
  readonly #planeBytes: number;

  constructor(encoding: PcmEncoding, channelCount: number) {
    this.#encoding = encoding;
    const frames = Math.floor(BLOCK_SAMPLES / channelCount);
    const inputBytes = frames * channelCount * SAMPLE_BYTES[encoding];
    const input = this.#workspace.reserve(inputBytes + SLACK_BYTES);
    this.#interleaved = this.#workspace.reserve(4 * BLOCK_SAMPLES + SLACK_BYTES);
    this.#planeBytes = 4 * frames + SLACK_BYTES;
    const planes = channelCount === 1 ? this.#interleaved : this.#workspace.reserve(channelCount * this.#planeBytes);
    this.#planes = Array.from({ length: channelCount }, (_, channel) => planes + channel * this.#planeBytes);
    this.input = this.#workspace.bytes(input, inputBytes);
    if (encoding === 'u8' || encoding === 'mulaw' || encoding === 'alaw') {
      this.#workspace.floats(this.#table, 256).set(Array.from({ length: 256 }, (_, i) => BYTE_VALUES[encoding](i)));
    }
  }

  /** The first `frames` frames of `input`, valid until the next call. */
  decode(frames: number): Float32Array[] {
    const channelCount = this.#planes.length;
    this.#convert(frames * channelCount);
    if (channelCount > 1) {
      this.#workspace.kernels.deinterleave(this.#interleaved, this.#planes[0], frames, channelCount, this.#planeBytes);
    }
    return this.#planes.map((plane) => this.#workspace.floats(plane, frames));
  }

  #convert(count: number): void {
    const { kernels } = this.#workspace;
    const source = this.input.byteOffset;
    const target = this.#interleaved;
    if (this.#encoding === 's16le') kernels.floatsFromS16(source, target, count);
    else if (this.#encoding === 's24le') kernels.floatsFromS24(source, target, count);
    else if (this.#encoding === 's32le') kernels.floatsFromS32(source, target, count);
    else if (this.#encoding === 'f64le') kernels.floatsFromF64(source, target, count);
    else if (this.#encoding === 'f32le')
      this.#workspace.floats(target, count).set(this.#workspace.floats(source, count));
    else kernels.floatsFromBytes(source, target, count, this.#table);
  }
}
