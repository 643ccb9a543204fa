import type { FLACDecoder } from '@wasm-audio-decoders/flac';
import { Workspace } from '../../kernels/workspace.ts';
import { AudioFault } from '../track.ts';
import { type FlacInfo, type FramePlace, parseFrameHeader } from './flac-headers.ts';
import { type PacketDecoder, silence, whenReady } from './packets.ts';
import { quietly } from './quietly.ts';

/** The package decodes no longer frame. Only blocks far longer than the streamable subset allows can make one. */
export const MAX_FRAME_BYTES = 65535 * 8;

export class FlacDecoder implements PacketDecoder {
  readonly sampleRate: number;
  readonly channelCount: number;
  readonly bitDepth: number;
  readonly delay = 0;
  readonly #info: FlacInfo;
  #output: Float32Array[];
  #libflac: FLACDecoder | undefined;
  /** The position of the frame that libFLAC expects, or NaN after an error. */
  #expected = Number.NaN;

  constructor(info: FlacInfo) {
    this.#info = info;
    this.sampleRate = info.sampleRate;
    this.channelCount = info.channelCount;
    this.bitDepth = info.bitDepth;
    this.#output = silence(info.channelCount, 0);
  }

  /** Damaged frames become silence, except those at the end, which are left out. */
  async decode(packets: Uint8Array[]): Promise<Float32Array[]> {
    const places = packets.map((packet) => parseFrameHeader(packet, 0, this.#info));
    const capacity = places.reduce((sum, place) => sum + (place?.length ?? 0), 0);
    if (capacity > this.#output[0].length) this.#output = silence(this.channelCount, capacity);
    let offset = 0;
    let end = 0;
    for (const [index, place] of places.entries()) {
      if (!place) continue;
      const channels = await this.#decodeFrame(packets[index], place);
      for (const [channel, output] of this.#output.entries()) {
        if (channels) output.set(rescale(channels[channel], this.bitDepth), offset);
        else output.fill(0, offset, offset + place.length);
      }
      offset += place.length;
      if (channels) end = offset;
    }
    return this.#output.map((output) => output.subarray(0, end));
  }

  async #decodeFrame(frame: Uint8Array, { position, length }: FramePlace): Promise<Float32Array[] | undefined> {
    if (Math.min(frame.length, (length * this.channelCount * this.bitDepth) / 8) > MAX_FRAME_BYTES) {
      throw new AudioFault('a FLAC frame is over 512 kB; encode the file again with a block size of 4096');
    }
    // libFLAC answers a jump in time with silence in place of the frame, so a jump gets a new decoder.
    const kept = position === this.#expected ? this.#libflac : undefined;
    const decoder = kept ?? (await whenReady(new (await import('@wasm-audio-decoders/flac')).FLACDecoder()));
    const decoded = await quietly(() => decoder.decodeFrames([frame.subarray(0, MAX_FRAME_BYTES)]));
    const intact = decoded.errors.length === 0 && decoded.samplesDecoded === length;
    this.#libflac = decoder;
    this.#expected = intact ? position + length : Number.NaN;
    return intact ? decoded.channelData : undefined;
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
