import { type ByteReader, hasText, viewOf } from '../byte-reader.ts';
import { checkLayout } from '../limits.ts';
import { AudioFault, type Track } from '../track.ts';
import type { PcmEncoding, PcmFormat } from '../types.ts';
import { openRaw } from './raw.ts';

/** By format tag, and then by the bytes that a sample takes. */
const ENCODINGS: Record<number, Record<number, PcmEncoding>> = {
  1: { 1: 'u8', 2: 's16le', 3: 's24le', 4: 's32le' },
  3: { 4: 'f32le', 8: 'f64le' },
  6: { 1: 'alaw' },
  7: { 1: 'mulaw' },
};
const EXTENSIBLE = 0xfffe;
/** A writer that cannot go back states a size of 0, or one this close to 2 or 4 GiB. */
const STAND_IN_MARGIN = 2 ** 17;

/** RIFF, its big-endian twin RIFX, RF64 and BW64. Returns nothing if the samples are compressed. */
export async function openWav(reader: ByteReader): Promise<Track | undefined> {
  const head = await reader.read(12);
  const littleEndian = !hasText(head, 0, 'RIFX');
  const riffEnd = reader.position - 4 + viewOf(head).getUint32(4, littleEndian);
  let format: PcmFormat | undefined;
  let longDataBytes: number | undefined;
  for (let chunk = await peekChunk(reader, littleEndian); chunk; chunk = await peekChunk(reader, littleEndian)) {
    const { id, size } = chunk;
    reader.skip(8);
    if (id === 'data') {
      if (!format) return undefined;
      const statedBytes = longDataBytes ?? (await dataBytes(reader, size, riffEnd));
      return openRaw(reader, format, { statedBytes, littleEndian });
    }
    if (id === 'fmt ' || id === 'ds64') {
      const fields = viewOf((await reader.peek(Math.min(size, 40))).subarray(0, size));
      if (fields.byteLength < 16) break;
      if (id === 'ds64') {
        const stated = Number(fields.getBigInt64(8, true));
        if (stated > 0) longDataBytes = stated;
      } else {
        format = parseFormat(fields, littleEndian);
        if (!format) return undefined;
      }
    }
    reader.skip(size);
    // A chunk of odd size is followed by a zero, which some writers leave out.
    if (size % 2 === 1 && !(await peekChunk(reader))) reader.skip(1);
  }
  throw new AudioFault('the WAV header is damaged or cut short');
}

async function peekChunk(reader: ByteReader, littleEndian = true): Promise<{ id: string; size: number } | undefined> {
  const bytes = await reader.peek(8);
  const id = String.fromCharCode(...bytes.subarray(0, 4));
  return bytes.length >= 8 && /^[ -~]{4}$/.test(id)
    ? { id, size: viewOf(bytes).getUint32(4, littleEndian) }
    : undefined;
}

function parseFormat(fields: DataView, littleEndian: boolean): PcmFormat | undefined {
  const tag = fields.getUint16(0, littleEndian);
  const channelCount = fields.getUint16(2, littleEndian);
  const sampleRate = fields.getUint32(4, littleEndian);
  checkLayout({ sampleRate, channelCount });
  const codec = tag === EXTENSIBLE && fields.byteLength >= 26 ? fields.getUint16(24, littleEndian) : tag;
  const neededBytes = Math.ceil(fields.getUint16(14, littleEndian) / 8);
  const padded = neededBytes === 3 && fields.getUint16(12, littleEndian) === 4 * channelCount;
  const encoding = ENCODINGS[codec]?.[padded ? 4 : neededBytes];
  return encoding && { sampleRate, channelCount, encoding };
}

/** The size of the data at the cursor, or nothing where the header cannot be believed and the file's end decides. */
async function dataBytes(reader: ByteReader, size: number, riffEnd: number): Promise<number | undefined> {
  if (size === 0) {
    const next = await peekChunk(reader);
    return next && !isStandIn(riffEnd) && reader.position + 8 + next.size <= riffEnd ? 0 : undefined;
  }
  const wrapped = (reader.source.size ?? 0) - reader.position >= 2 ** 32;
  return wrapped || isStandIn(size) ? undefined : size;
}

function isStandIn(size: number): boolean {
  return Math.abs(size - 2 ** 31) < STAND_IN_MARGIN || size > 2 ** 32 - STAND_IN_MARGIN;
}

export function isWav(head: Uint8Array): boolean {
  return hasText(head, 8, 'WAVE') && ['RIFF', 'RIFX', 'RF64', 'BW64'].some((magic) => hasText(head, 0, magic));
}
