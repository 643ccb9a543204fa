import type { ByteReader } from '../byte-reader.ts';
import { BATCH_PACKETS } from '../codecs/packets.ts';
import { skipId3Tags } from './id3.ts';
import { type FrameHeader, HEADER_BYTES, parseFrameHeader } from './mp3-header.ts';

/** This many headers in a row, each where the one before says, are no accident. */
const CONFIRMING_FRAMES = 4;
/** Quiet PCM is full of bytes that look like headers, so a search through unknown bytes asks for more. */
const CONVINCING_FRAMES = 16;
/** How far into a file that begins with padding, or in the middle of a frame, the first frame is looked for. */
const SEARCH_BYTES = 1 << 14;

/** The header at the cursor, if it begins `count` like it in a row, or, with `mayEnd`, the rest of the recording. */
async function confirmedHeader(reader: ByteReader, count: number, mayEnd: boolean): Promise<FrameHeader | undefined> {
  const first = parseFrameHeader(await reader.peek(HEADER_BYTES));
  if (!first) return undefined;
  for (let seen = 1, at = first.bytes; seen < count; seen++) {
    const bytes = await reader.peek(at + HEADER_BYTES);
    if (bytes.length < at + HEADER_BYTES) return mayEnd && (seen > 1 || bytes.length === at) ? first : undefined;
    const next = parseFrameHeader(bytes, at);
    if (next?.sampleRate !== first.sampleRate) return undefined;
    at += next.bytes;
  }
  return first;
}

/** Moves to the first frame, if these bytes are an MP3. */
export async function findFirstFrame(reader: ByteReader): Promise<FrameHeader | undefined> {
  const limit = reader.position + SEARCH_BYTES;
  let header = await confirmedHeader(reader, CONFIRMING_FRAMES, true);
  while (!header && reader.position < limit && skipToCandidate(reader)) {
    header = await confirmedHeader(reader, CONVINCING_FRAMES, false);
  }
  return header;
}

/** The next whole frames, valid until the reader's next `peek`, or why there are none. */
export async function readFrames(
  reader: ByteReader,
  sampleRate: number,
): Promise<Uint8Array[] | 'end' | 'cut off' | 'rate change'> {
  let header = parseFrameHeader(await reader.peek(HEADER_BYTES));
  if (header?.sampleRate !== sampleRate) header = await findNextFrame(reader);
  if (header?.sampleRate !== sampleRate) return header ? 'rate change' : 'end';
  const bytes = await reader.peek(header.bytes);
  const frames: Uint8Array[] = [];
  let at = 0;
  while (header?.sampleRate === sampleRate && at + header.bytes <= bytes.length && frames.length < BATCH_PACKETS) {
    frames.push(bytes.subarray(at, at + header.bytes));
    at += header.bytes;
    header = parseFrameHeader(bytes, at);
  }
  reader.skip(at);
  return frames.length > 0 ? frames : 'cut off';
}

/** Moves over tags and damage to the next frame. */
async function findNextFrame(reader: ByteReader): Promise<FrameHeader | undefined> {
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
