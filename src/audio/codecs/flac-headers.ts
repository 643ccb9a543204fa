import { viewOf } from '../byte-reader.ts';
import { AudioFault } from '../track.ts';

export interface FlacFormat {
  sampleRate: number;
  channelCount: number;
  bitDepth: number;
  /** Samples per channel in a frame, or in the stream's longest frame. */
  length: number;
}

/** The STREAMINFO block (RFC 9639, section 8.2). */
export interface FlacInfo extends FlacFormat {
  sampleCount: number | undefined;
}

export interface FlacHeader extends FlacFormat {
  /** The frame's number or, where frames vary in length, that of its first sample. */
  number: number;
  /** Whether the header says that it counts samples. Files from before 2008 may do so without saying. */
  countsSamples: boolean;
}

export const MAX_HEADER_BYTES = 16;
const STREAM_INFO_BYTES = 34;
const BIT_DEPTHS = [0, 8, 12, -1, 16, 20, 24, 32];
const SAMPLE_RATES = [0, 88200, 176400, 192000, 8000, 16000, 22050, 24000, 32000, 44100, 48000, 96000];

export function parseStreamInfo(bytes: Uint8Array): FlacInfo {
  if (bytes.length < STREAM_INFO_BYTES) throw new AudioFault('the FLAC header is damaged or cut short');
  const view = viewOf(bytes);
  const packed = view.getUint32(10);
  return {
    length: view.getUint16(2),
    sampleRate: packed >>> 12,
    channelCount: ((packed >> 9) & 7) + 1,
    bitDepth: ((packed >> 4) & 31) + 1,
    sampleCount: (packed & 15) * 2 ** 32 + view.getUint32(14) || undefined,
  };
}

/** The header at `start`, if there is one that is intact (RFC 9639, section 9.1). */
export function parseFrameHeader(bytes: Uint8Array, start: number, info: FlacInfo): FlacHeader | undefined {
  if (bytes[start] !== 0xff || bytes[start + 1] >> 1 !== 0x7c) return undefined;
  const lengthCode = bytes[start + 2] >> 4;
  const rateCode = bytes[start + 2] & 15;
  const assignment = bytes[start + 3] >> 4;
  const bitDepth = BIT_DEPTHS[(bytes[start + 3] >> 1) & 7] || info.bitDepth;
  if (lengthCode === 0 || rateCode === 15 || assignment > 10 || bitDepth < 0) return undefined;

  // The number is coded like a UTF-8 character.
  let at = start + 4;
  const leadingOnes = Math.clz32(~bytes[at] << 24);
  if (leadingOnes > 7) return undefined;
  let number = bytes[at++] & (0x7f >> leadingOnes);
  for (let i = 1; i < leadingOnes; i++) number = number * 64 + (bytes[at++] & 63);

  let length = lengthCode === 1 ? 192 : lengthCode < 6 ? 144 << lengthCode : 1 << lengthCode;
  if (lengthCode === 6) length = bytes[at++] + 1;
  if (lengthCode === 7) length = bytes[at++] * 256 + bytes[at++] + 1;
  let sampleRate = SAMPLE_RATES[rateCode] || info.sampleRate;
  if (rateCode === 12) sampleRate = 1000 * bytes[at++];
  if (rateCode > 12) sampleRate = (bytes[at++] * 256 + bytes[at++]) * (rateCode === 14 ? 10 : 1);
  if (at >= bytes.length || sampleRate === 0 || crc8(bytes.subarray(start, at + 1)) !== 0) return undefined;
  const channelCount = assignment < 8 ? assignment + 1 : 2;
  return { number, countsSamples: (bytes[start + 1] & 1) === 1, length, sampleRate, channelCount, bitDepth };
}

export const haveOneFormat = (a: FlacFormat, b: FlacFormat): boolean =>
  a.sampleRate === b.sampleRate && a.channelCount === b.channelCount && a.bitDepth === b.bitDepth;

/** The size of a frame's samples before compression. */
export const plainBytesOf = ({ length, channelCount, bitDepth }: FlacFormat): number =>
  (length * channelCount * bitDepth) / 8;

function crc8(bytes: Uint8Array): number {
  let crc = 0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = crc & 0x80 ? (crc << 1) ^ 0x107 : crc << 1;
  }
  return crc;
}
