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
/** The header is only looked at, so that another decoder can have it; this bounds what that holds in memory. */
const MAX_HEADER_BYTES = 1 << 26;

/** Reads RIFF, RF64 and BW64. Returns nothing, and consumes nothing, if the samples are compressed. */
export async function openWav(reader: ByteReader): Promise<Track | undefined> {
  let format: PcmFormat | undefined;
  let longDataBytes: number | undefined;
  for (let offset = 12; offset < MAX_HEADER_BYTES; ) {
    const chunk = (await reader.peek(offset + 8)).subarray(offset);
    if (chunk.length < 8) break;
    const size = viewOf(chunk).getUint32(4, true);
    const body = offset + 8;

    if (hasText(chunk, 0, 'data')) {
      if (!format) return undefined;
      const stated = longDataBytes ?? (await statedLength(reader, body, size));
      reader.skip(body);
      return openRaw(reader, format, stated || undefined);
    }
    const isFormat = hasText(chunk, 0, 'fmt ');
    if (isFormat || hasText(chunk, 0, 'ds64')) {
      const end = body + Math.min(size, 40);
      const fields = viewOf((await reader.peek(end)).subarray(body, end));
      if (fields.byteLength < 16) break;
      if (isFormat) format = parseFormat(fields);
      else longDataBytes = Number(fields.getBigUint64(8, true));
      if (isFormat && !format) return undefined;
    }
    offset = body + size + (size & 1);
  }
  throw new AudioFault('the WAV header is damaged or cut short');
}

function parseFormat(fields: DataView): PcmFormat | undefined {
  const tag = fields.getUint16(0, true);
  const channelCount = fields.getUint16(2, true);
  const sampleRate = fields.getUint32(4, true);
  checkLayout({ sampleRate, channelCount });
  const codec = tag === EXTENSIBLE && fields.byteLength >= 26 ? fields.getUint16(24, true) : tag;
  const encoding = ENCODINGS[codec]?.[Math.ceil(fields.getUint16(14, true) / 8)];
  return encoding && { sampleRate, channelCount, encoding };
}

/** The data's size, unless it is a stand-in from a writer that could not go back: 0, or about 2 or 4 GiB. */
async function statedLength(_reader: ByteReader, _body: number, size: number): Promise<number | undefined> {
  return size >= 0x7fff0000 ? undefined : size;
}
