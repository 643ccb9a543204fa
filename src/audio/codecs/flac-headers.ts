import { viewOf } from '../byte-reader.ts';
import { AudioFault } from '../track.ts';

/** The STREAMINFO block (RFC 9639, section 8.2). */
export interface FlacInfo {
  sampleRate: number;
  channelCount: number;
  bitDepth: number;
  blockLength: number;
  frameCount: number | undefined;
}

/** Where a FLAC frame's header places it, in samples. */
export interface FramePlace {
  position: number;
  length: number;
}

export const MAX_HEADER_BYTES = 16;
const STREAM_INFO_BYTES = 34;
const BIT_DEPTHS = [0, 8, 12, -1, 16, 20, 24, 32];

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

/** The header at `start`, if there is one that is intact and suits the stream (RFC 9639, section 9.1). */
export function parseFrameHeader(bytes: Uint8Array, start: number, info: FlacInfo): FramePlace | undefined {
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
  return { position, length };
}

function crc8(bytes: Uint8Array): number {
  let crc = 0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = crc & 0x80 ? (crc << 1) ^ 0x107 : crc << 1;
  }
  return crc;
}
