import { type ByteReader, hasText, viewOf } from '../byte-reader.ts';

const ID3V1_BYTES = 128;
const ID3V2_HEADER_BYTES = 10;
const APE_HEADER_BYTES = 32;

/** Moves past the tags that taggers put before and after every format, and says whether there were any. */
export async function skipTags(reader: ByteReader): Promise<boolean> {
  const start = reader.position;
  for (let size = 1; size > 0; reader.skip(size)) size = sizeOfTag(await reader.peek(APE_HEADER_BYTES));
  return reader.position > start;
}

function sizeOfTag(bytes: Uint8Array): number {
  if (hasText(bytes, 0, 'TAG')) return ID3V1_BYTES;
  if (hasText(bytes, 0, 'APETAGEX') && bytes.length >= APE_HEADER_BYTES) {
    const isHeader = bytes[23] & 0x20;
    return APE_HEADER_BYTES + (isHeader ? viewOf(bytes).getUint32(12, true) : 0);
  }
  const size = bytes.subarray(6, ID3V2_HEADER_BYTES);
  if (!hasText(bytes, 0, 'ID3') || bytes[3] > 4 || size.length < 4 || size.some((byte) => byte > 127)) return 0;
  const footerBytes = bytes[5] & 0x10 ? ID3V2_HEADER_BYTES : 0;
  return ID3V2_HEADER_BYTES + size.reduce((sum, byte) => sum * 128 + byte, 0) + footerBytes;
}
