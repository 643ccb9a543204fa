import type { ByteReader } from '../byte-reader.ts';
import { skipId3Tags } from './id3.ts';

/** The header of an MPEG audio frame of layer II or III (ISO/IEC 11172-3 and 13818-3). */
export interface FrameHeader {
  layer: number;
  sampleRate: number;
  channelCount: number;
  /** Samples in each channel. */
  length: number;
  bytes: number;
}

/** In kbit/s. Index 0 is the free format, which is not supported. */
const MPEG1_LAYER2_BITRATES = [0, 32, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320, 384];
const MPEG1_LAYER3_BITRATES = [0, 32, 40, 48, 56, 64, 80, 96, 112, 128, 160, 192, 224, 256, 320];
const MPEG2_BITRATES = [0, 8, 16, 24, 32, 40, 48, 56, 64, 80, 96, 112, 128, 144, 160];
const MPEG1_RATES = [44100, 48000, 32000];
const HEADER_BYTES = 4;
/** This many headers in a row, each where the one before says, are no accident. */
const CONFIRMING_FRAMES = 4;

export function parseFrameHeader(bytes: Uint8Array, at: number): FrameHeader | undefined {
  if (bytes[at] !== 0xff || bytes[at + 1] < 0xe0 || at + HEADER_BYTES > bytes.length) return undefined;
  const version = (bytes[at + 1] >> 3) & 3;
  const layer = 4 - ((bytes[at + 1] >> 1) & 3);
  if (version === 1 || (layer !== 2 && layer !== 3)) return undefined;
  const mpeg1 = version === 3;
  const bitrate = (!mpeg1 ? MPEG2_BITRATES : layer === 2 ? MPEG1_LAYER2_BITRATES : MPEG1_LAYER3_BITRATES)[
    bytes[at + 2] >> 4
  ];
  const sampleRate = MPEG1_RATES[(bytes[at + 2] >> 2) & 3] / (mpeg1 ? 1 : version === 2 ? 2 : 4);
  if (!bitrate || !sampleRate) return undefined;
  const length = layer === 3 && !mpeg1 ? 576 : 1152;
  const padding = (bytes[at + 2] >> 1) & 1;
  const channelCount = bytes[at + 3] >> 6 === 3 ? 1 : 2;
  return {
    layer,
    sampleRate,
    channelCount,
    length,
    bytes: Math.floor((125 * length * bitrate) / sampleRate) + padding,
  };
}

export function isSameStream(a: FrameHeader, b: FrameHeader): boolean {
  return a.layer === b.layer && a.sampleRate === b.sampleRate;
}

/** The header at the cursor, if more like it follow or the recording ends first. */
async function confirmedHeader(reader: ByteReader): Promise<FrameHeader | undefined> {
  const first = parseFrameHeader(await reader.peek(HEADER_BYTES), 0);
  if (!first) return undefined;
  for (let count = 1, at = first.bytes; count < CONFIRMING_FRAMES; count++) {
    const bytes = await reader.peek(at + HEADER_BYTES);
    if (bytes.length < at + HEADER_BYTES) return count > 1 || bytes.length === at ? first : undefined;
    const next = parseFrameHeader(bytes, at);
    if (!next || !isSameStream(first, next)) return undefined;
    at += next.bytes;
  }
  return first;
}

/** Moves over tags and damage to the next frame, if one begins before byte `limit`. */
export async function findFrame(reader: ByteReader, limit = Infinity): Promise<FrameHeader | undefined> {
  while (reader.position < limit) {
    await skipId3Tags(reader);
    const header = await confirmedHeader(reader);
    if (header) return header;
    const bytes = reader.buffered;
    if (bytes.length === 0) break;
    let next = 1;
    while (next < bytes.length && bytes[next] !== 0xff && bytes[next] !== 0x49) next++;
    reader.skip(next);
  }
  return undefined;
}

/** The whole frames like `stream` that the buffer starts with, up to `maxCount` of them. */
export function countFrames(bytes: Uint8Array, stream: FrameHeader, maxCount: number): { count: number; end: number } {
  let count = 0;
  let end = 0;
  for (; count < maxCount; count++) {
    const header = parseFrameHeader(bytes, end);
    if (!header || !isSameStream(stream, header) || end + header.bytes > bytes.length) break;
    end += header.bytes;
  }
  return { count, end };
}
