import type { ByteReader } from '../byte-reader.ts';
import { BATCH_PACKETS } from '../codecs/packets.ts';
import { type FrameHeader, HEADER_BYTES, parseFrameHeader } from './mp3-header.ts';
import { skipTags } from './tags.ts';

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

/** The whole frames at the cursor that are like `first`, valid until the reader's next `peek`. */
export async function readFrames(reader: ByteReader, first: FrameHeader): Promise<Uint8Array[]> {
  const bytes = await reader.peek(first.bytes);
  const frames: Uint8Array[] = [];
  let at = 0;
  for (let header: FrameHeader | undefined = first; header; header = parseFrameHeader(bytes, at)) {
    if (header.sampleRate !== first.sampleRate || header.channelCount !== first.channelCount) break;
    if (at + header.bytes > bytes.length || frames.length === BATCH_PACKETS) break;
    frames.push(bytes.subarray(at, at + header.bytes));
    at += header.bytes;
  }
  reader.skip(at);
  return frames;
}

/** Moves over tags and damage to the next frame, if there is one. `isLoss` says that it passed more than tags. */
export async function findNextFrame(reader: ByteReader): Promise<{ header?: FrameHeader; isLoss: boolean }> {
  // Taggers leave padding and strays behind their tags.
  const isTagged = await skipTags(reader);
  const start = reader.position;
  for (;;) {
    const isLoss = reader.position - start > (isTagged ? SEARCH_BYTES : 0);
    await skipTags(reader);
    const header = await confirmedHeader(reader, CONFIRMING_FRAMES, true);
    if (header || !skipToCandidate(reader)) return { header, isLoss };
  }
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
