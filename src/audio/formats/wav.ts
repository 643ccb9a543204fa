import { ByteReader, hasText, viewOf } from '../byte-reader.ts';
import { checkLayout } from '../limits.ts';
import { AudioFault, type Findings, type Track } from '../track.ts';
import type { PcmEncoding, PcmFormat } from '../types.ts';
import { openRaw } from './raw.ts';

/** By format tag, and then by the bytes that a sample takes. */
const ENCODINGS: Record<number, Record<number, PcmEncoding>> = {
  1: { 1: 'u8', 2: 's16le', 3: 's24le', 4: 's32le' },
  3: { 4: 'f32le', 8: 'f64le' },
  6: { 1: 'alaw' },
  7: { 1: 'mulaw' },
};
/** How a tag or another file begins. */
const NO_CHUNK = /^(ID3[^ ]|TAG|APET|RIF[FX]|RF64|BW64|fLaC|OggS)/;
const EXTENSIBLE = 0xfffe;
/** A writer that cannot go back states a size of 0, or one this close to 2 or 4 GiB. */
const STAND_IN_MARGIN = 2 ** 17;
/** Where the file's size cannot rule it out, a longer chunk after the samples is taken for samples. */
const MAX_STREAMED_CHUNK_BYTES = 2 ** 24;

/** RIFF, its big-endian twin RIFX, RF64 and BW64. Returns nothing if the samples are compressed. */
export async function openWav(reader: ByteReader): Promise<Track | undefined> {
  const head = await reader.read(12);
  const littleEndian = !hasText(head, 0, 'RIFX');
  let format: PcmFormat | undefined;
  let longDataBytes: number | undefined;
  for (let chunk = await peekChunk(reader, littleEndian); chunk; chunk = await peekChunk(reader, littleEndian)) {
    const { id, size } = chunk;
    reader.skip(8);
    if (id === 'data') {
      if (!format) return undefined;
      return openData(reader, format, longDataBytes ?? (isStandIn(size) ? undefined : size), littleEndian);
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
    await skipPadding(reader, size);
  }
  throw new AudioFault('the WAV header is damaged or cut short');
}

/** A chunk of odd size is followed by a zero, which some writers leave out. */
async function skipPadding(reader: ByteReader, size: number): Promise<void> {
  if (size % 2 === 1 && !(await peekChunk(reader))) reader.skip(1);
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

/** A recorder that dies leaves the size that it last wrote, so a size is believed only if no samples follow it. */
async function openData(reader: ByteReader, format: PcmFormat, size: number | undefined, littleEndian: boolean) {
  const goesOn = (after: ByteReader) => areSamples(after, littleEndian);
  const isStream = reader.source.size === undefined;
  const canLook = size !== undefined && (!isStream || size === 0);
  const isStale = canLook && (await goesOn(size ? new ByteReader(reader.source, reader.position + size) : reader));
  const track = openRaw(reader, format, {
    statedBytes: isStale ? undefined : size,
    littleEndian,
    goesOn: isStream ? () => goesOn(reader) : undefined,
  });
  async function* decode(from: number, findings: Findings) {
    yield* track.decode(from, findings);
    for (let last = size ?? 0; ; ) {
      await skipPadding(reader, last);
      const chunk = await peekChunk(reader, littleEndian);
      if (!chunk || NO_CHUNK.test(chunk.id)) return;
      last = chunk.size;
      reader.skip(8 + last);
    }
  }
  return { ...track, decode };
}

/** Whether the bytes at the cursor are no chunk, tag or file, with or without a byte of padding before them. */
async function areSamples(reader: ByteReader, littleEndian: boolean): Promise<boolean> {
  const bytes = await reader.peek(9);
  const room = (reader.source.size ?? reader.position + MAX_STREAMED_CHUNK_BYTES) - reader.position;
  const beginsOther = (rest: Uint8Array) => {
    const id = String.fromCharCode(...rest.subarray(0, 4));
    const fits = rest.length >= 8 && viewOf(rest).getUint32(4, littleEndian) < room;
    return NO_CHUNK.test(id) || id === 'LIST' || (/^[\w ]{4}$/.test(id) && fits);
  };
  return bytes.length > 8 && !beginsOther(bytes) && !(bytes[0] === 0 && beginsOther(bytes.subarray(1)));
}

function isStandIn(size: number): boolean {
  return Math.abs(size - 2 ** 31) < STAND_IN_MARGIN || size > 2 ** 32 - STAND_IN_MARGIN;
}

export function isWav(head: Uint8Array): boolean {
  return hasText(head, 8, 'WAVE') && ['RIFF', 'RIFX', 'RF64', 'BW64'].some((magic) => hasText(head, 0, magic));
}
