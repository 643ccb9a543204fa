import type { FLACDecoder } from '@wasm-audio-decoders/flac';
import { Workspace } from '../../kernels/workspace.ts';
import { AudioFault } from '../track.ts';
import {
  type FlacFormat,
  type FlacHeader,
  type FlacInfo,
  haveOneFormat,
  parseFrameHeader,
  plainBytesOf,
} from './flac-headers.ts';
import { type Decoded, type PacketDecoder, quietly, silence, whenReady } from './packets.ts';

/** The package decodes no longer frame. Only blocks far longer than the streamable subset allows can make one. */
export const MAX_FRAME_BYTES = 65535 * 8;

/** At other depths, the package divides by zero. */
export const canDecodeFlac = (format: FlacFormat): boolean =>
  format.bitDepth % 8 === 0 && plainBytesOf(format) <= MAX_FRAME_BYTES;

export class FlacDecoder implements PacketDecoder {
  readonly sampleRate: number;
  readonly channelCount: number;
  readonly bitDepth: number;
  readonly delay = 0;
  readonly #info: FlacInfo;
  #output: Float32Array[] = [];
  /** The decoder, with the frame that it last decoded. */
  #last: { libflac: FLACDecoder; header: FlacHeader } | undefined;

  constructor(info: FlacInfo) {
    this.#info = info;
    this.sampleRate = info.sampleRate;
    this.channelCount = info.channelCount;
    this.bitDepth = info.bitDepth;
  }

  /** Takes frames of one format. Damaged ones become silence, except those at the end, which are left out. */
  async decode(packets: Uint8Array[]): Promise<Decoded> {
    const headers = packets.map((packet) => parseFrameHeader(packet, 0, this.#info));
    const capacity = headers.reduce((sum, header) => sum + (header?.length ?? 0), 0);
    const { channelCount } = headers.find(Boolean) ?? this;
    if (channelCount !== this.#output.length || capacity > this.#output[0].length) {
      this.#output = silence(channelCount, capacity);
    }
    let [offset, end, isDamaged] = [0, 0, false];
    for (const [index, header] of headers.entries()) {
      if (!header) continue;
      const channels = header.channelCount === channelCount && (await this.#decodeFrame(packets[index], header));
      for (const [channel, output] of this.#output.entries()) {
        if (channels) output.set(rescale(channels[channel], header.bitDepth), offset);
        else output.fill(0, offset, offset + header.length);
      }
      isDamaged ||= channels !== false && end < offset;
      offset += header.length;
      if (channels) end = offset;
    }
    return { channels: this.#output.map((output) => output.subarray(0, end)), isDamaged };
  }

  async #decodeFrame(frame: Uint8Array, header: FlacHeader): Promise<Float32Array[] | false> {
    if (!canDecodeFlac(header)) {
      const format = `${header.length} samples of ${header.bitDepth} bits`;
      throw new AudioFault(`the FLAC changes midway to frames of ${format}; convert it to WAV first`);
    }
    // libFLAC answers a jump in time with silence in place of the frame, so a jump gets a new decoder.
    const last = this.#last;
    const step = header.countsSamples ? last?.header.length : 1;
    const libflac =
      last && haveOneFormat(last.header, header) && header.number - last.header.number === step
        ? last.libflac
        : await whenReady(new (await import('@wasm-audio-decoders/flac')).FLACDecoder());
    const decoded = await quietly(() => libflac.decodeFrames([frame.subarray(0, MAX_FRAME_BYTES)]));
    const isIntact = decoded.errors.length === 0 && decoded.samplesDecoded === header.length;
    this.#last = isIntact ? { libflac, header } : undefined;
    return isIntact && decoded.channelData;
  }
}

const MAX_BLOCK_LENGTH = 1 << 16;
let scratch: { workspace: Workspace; at: number } | undefined;

/** The package divides by the largest integer, and WAV by one more. The result is valid until the next call. */
function rescale(samples: Float32Array, bitDepth: number): Float32Array {
  if (!scratch) {
    const workspace = new Workspace();
    scratch = { workspace, at: workspace.reserve(4 * MAX_BLOCK_LENGTH) };
  }
  const scaled = scratch.workspace.floats(scratch.at, samples.length);
  scaled.set(samples);
  scratch.workspace.kernels.rescaleIntegers(scratch.at, samples.length, 2 ** (bitDepth - 1) - 1);
  return scaled;
}
