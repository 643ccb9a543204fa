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
/** Quiet PCM is full of bytes that look like headers, so a search through unknown bytes asks for more. */
const CONVINCING_FRAMES = 16;
/** How far into a file that begins with padding, or in the middle of a frame, the first frame is looked for. */
const SEARCH_BYTES = 1 << 14;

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

/** The header at the cursor, if it begins `count` like it in a row, or, with `mayEnd`, the rest of the recording. */
async function confirmedHeader(reader: ByteReader, count: number, mayEnd: boolean): Promise<FrameHeader | undefined> {
  const first = parseFrameHeader(await reader.peek(HEADER_BYTES), 0);
  if (!first) return undefined;
  for (let seen = 1, at = first.bytes; seen < count; seen++) {
    const bytes = await reader.peek(at + HEADER_BYTES);
    if (bytes.length < at + HEADER_BYTES) return mayEnd && (seen > 1 || bytes.length === at) ? first : undefined;
    const next = parseFrameHeader(bytes, at);
    if (!next || !isSameStream(first, next)) return undefined;
    at += next.bytes;
  }
  return first;
}

/** Moves to the first frame, if these bytes are MPEG audio. */
export async function findFirstFrame(reader: ByteReader): Promise<FrameHeader | undefined> {
  const limit = reader.position + SEARCH_BYTES;
  let header = await confirmedHeader(reader, CONFIRMING_FRAMES, true);
  while (!header && reader.position < limit && skipToCandidate(reader)) {
    header = await confirmedHeader(reader, CONVINCING_FRAMES, false);
  }
  return header;
}

/** Moves over tags and damage to the next frame. */
export async function findNextFrame(reader: ByteReader): Promise<FrameHeader | undefined> {
  do {
    await skipId3Tags(reader);
    const header = await confirmedHeader(reader, CONFIRMING_FRAMES, true);
    if (header) return header;
  } while (skipToCandidate(reader));
  return undefined;
}

/** Moves on to where a frame or an ID3 tag could begin. Returns false at the end of the recording. */
function skipToCandidate(reader: ByteReader): boolean {
  const bytes = reader.buffered;
  if (bytes.length === 0) return false;
  let next = 1;
  while (next < bytes.length && bytes[next] !== 0xff && bytes[next] !== 0x49) next++;
  reader.skip(next);
  return true;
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
