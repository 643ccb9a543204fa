import { type ByteReader, hasText } from '../byte-reader.ts';

const HEADER_BYTES = 10;

/** Moves past any ID3v2 tags, which taggers put in front of every format. */
export async function skipId3Tags(reader: ByteReader): Promise<void> {
  for (;;) {
    const header = await reader.peek(HEADER_BYTES);
    const size = header.subarray(6, HEADER_BYTES);
    if (!hasText(header, 0, 'ID3') || header[3] > 4 || size.length < 4 || size.some((byte) => byte > 127)) return;
    const footerBytes = header[5] & 0x10 ? HEADER_BYTES : 0;
    reader.skip(HEADER_BYTES + size.reduce((sum, byte) => sum * 128 + byte, 0) + footerBytes);
  }
}
