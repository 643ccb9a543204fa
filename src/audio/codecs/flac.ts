import { Workspace } from '../../kernels/workspace.ts';
import { viewOf } from '../byte-reader.ts';
import { Pool } from '../pool.ts';
import { AudioFault } from '../track.ts';
import { type PacketDecoder, planesOf } from './packets.ts';

/** The STREAMINFO block (RFC 9639, section 8.2). */
export interface FlacInfo {
  sampleRate: number;
  channelCount: number;
  bitDepth: number;
  blockLength: number;
  frameCount: number | undefined;
}

/** Consecutive FLAC frames. */
export interface FlacRun {
  /** Bytes that were passed over before the first frame. */
  skipped: number;
  /** Those bytes and the frames' own. */
  used: number;
  /** Where the first frame's header places it. */
  position: number;
  /** Valid until the next run. */
  channels: Float32Array[];
}

/** No frame is longer: 65,535 samples of 32 bits in 8 channels, with room for headers. */
export const MAX_FRAME_BYTES = 2 ** 21 + 1024;
export const STREAM_INFO_BYTES = 34;
const MAX_HEADER_BYTES = 16;
const MAX_BLOCK_LENGTH = 65536;
const RUN_LENGTH = 32768;
const PLANE_BYTES = 4 * (RUN_LENGTH + MAX_BLOCK_LENGTH + 16);
const BIT_DEPTHS = [0, 8, 12, -1, 16, 20, 24, 32];
const INCOMPLETE = -2;

export function parseStreamInfo(bytes: Uint8Array): FlacInfo {
  if (bytes.length < STREAM_INFO_BYTES) throw new AudioFault('the FLAC header is damaged or cut short');
  const view = viewOf(bytes);
  const packed = view.getUint32(10);
  return {
    blockLength: view.getUint16(2),
    sampleRate: packed >>> 12,
    channelCount: ((packed >> 9) & 7) + 1,
    bitDepth: ((packed >> 4) & 31) + 1,
    frameCount: (packed & 15) * 2 ** 32 + view.getUint32(14) || undefined,
  };
}

/** Pages that a stream does not touch cost nothing, so one layout serves the largest stream. */
class FlacMemory {
  readonly workspace = new Workspace();
  readonly input = this.workspace.reserve(MAX_FRAME_BYTES + 16);
  readonly mirrorEnd = this.workspace.reserve(MAX_FRAME_BYTES + 32) + MAX_FRAME_BYTES + 32;
  readonly work = this.workspace.reserve(2 * 8 * MAX_BLOCK_LENGTH + 32);
  readonly planes = this.workspace.reserve(8 * PLANE_BYTES);
}

const memories = new Pool<FlacMemory>();

export class FlacDecoder implements PacketDecoder {
  readonly sampleRate: number;
  readonly channelCount: number;
  readonly bitDepth: number;
  readonly delay = 0;
  readonly #info: FlacInfo;
  readonly #memory = memories.take() ?? new FlacMemory();

  constructor(info: FlacInfo) {
    this.#info = info;
    this.sampleRate = info.sampleRate;
    this.channelCount = info.channelCount;
    this.bitDepth = info.bitDepth;
  }

  /** Decodes from the first intact frame in `bytes`, up to a damaged or incomplete one. `last` says no bytes follow. */
  decodeRun(bytes: Uint8Array, last: boolean): FlacRun {
    const { workspace, input, mirrorEnd, work, planes } = this.#memory;
    const { loadFlacInput, decodeFlacFrame } = workspace.kernels;
    workspace.bytes(input, bytes.length).set(bytes);
    loadFlacInput(input, bytes.length, mirrorEnd);
    const searchEnd = last ? bytes.length : bytes.length - MAX_HEADER_BYTES;
    let skipped = 0;
    let used = 0;
    let position = 0;
    let length = 0;
    while (used < searchEnd && length < RUN_LENGTH) {
      const header = parseFrameHeader(bytes, used, this.#info);
      if (header) {
        if (length === 0) position = header.position;
        const { body, blockLength, assignment, bitDepth } = header;
        const target = planes + 4 * length;
        const end = decodeFlacFrame(used, body, blockLength, assignment, bitDepth, work, target, PLANE_BYTES);
        if (end >= 0) {
          used = end;
          length += blockLength;
          continue;
        }
        if (end === INCOMPLETE && !last) break;
      }
      if (length > 0) break;
      skipped = ++used;
    }
    const channels = planesOf(workspace.floats(planes, 2 * PLANE_BYTES), this.channelCount, length, PLANE_BYTES / 4);
    return { skipped, used, position, channels };
  }

  decode(packet: Uint8Array): Float32Array[] {
    return this.decodeRun(packet.subarray(0, MAX_FRAME_BYTES), true).channels;
  }

  close(): void {
    memories.giveBack(this.#memory);
  }
}

/** The header at `start`, if there is one that is intact and suits the stream (RFC 9639, section 9.1). */
function parseFrameHeader(bytes: Uint8Array, start: number, info: FlacInfo) {
  if (bytes[start] !== 0xff || bytes[start + 1] >> 1 !== 0x7c) return undefined;
  const lengthCode = bytes[start + 2] >> 4;
  const rateCode = bytes[start + 2] & 15;
  const assignment = bytes[start + 3] >> 4;
  const bitDepth = BIT_DEPTHS[(bytes[start + 3] >> 1) & 7] || info.bitDepth;
  const channelCount = assignment < 8 ? assignment + 1 : 2;
  if (lengthCode === 0 || assignment > 10 || channelCount !== info.channelCount || bitDepth !== info.bitDepth) {
    return undefined;
  }

  // The frame's number, or its first sample's, is coded like a UTF-8 character.
  let at = start + 4;
  const leadingOnes = Math.clz32(~bytes[at] << 24);
  if (leadingOnes > 7) return undefined;
  let number = bytes[at++] & (0x7f >> leadingOnes);
  for (let i = 1; i < leadingOnes; i++) number = number * 64 + (bytes[at++] & 63);

  let length = lengthCode === 1 ? 192 : lengthCode < 6 ? 144 << lengthCode : 1 << lengthCode;
  if (lengthCode === 6) length = bytes[at++] + 1;
  if (lengthCode === 7) length = bytes[at++] * 256 + bytes[at++] + 1;
  if (rateCode >= 12) at += rateCode === 12 ? 1 : 2;
  if (at >= bytes.length || crc8(bytes.subarray(start, at + 1)) !== 0) return undefined;
  const position = bytes[start + 1] & 1 ? number : number * info.blockLength;
  return { body: at + 1, blockLength: length, assignment, bitDepth, position };
}

function crc8(bytes: Uint8Array): number {
  let crc = 0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = crc & 0x80 ? (crc << 1) ^ 0x107 : crc << 1;
  }
  return crc;
}
