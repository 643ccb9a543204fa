import { joinBytes } from '../../dsp/arrays.ts';
import { type ByteReader, hasText, viewOf } from '../byte-reader.ts';

/** An Ogg page (RFC 3533, section 6). Its arrays are valid until the reader moves on. */
interface Page {
  /** In bytes. */
  size: number;
  serial: number;
  sequence: number;
  /** The codec's clock at the end of the last packet that ends here, or −1 if none does. */
  granule: number;
  continued: boolean;
  first: boolean;
  last: boolean;
  lacing: Uint8Array;
  body: Uint8Array;
}

const HEADER_BYTES = 27;
const CHECKSUM_AT = 22;
export const MAX_PAGE_BYTES = HEADER_BYTES + 255 + 255 * 255;
/** Only tags with pictures are longer, and those are not read. */
const MAX_PACKET_PAGES = 64;

/** The next intact page. */
export async function readPage(reader: ByteReader): Promise<Page | undefined> {
  for (;;) {
    let bytes = reader.buffered;
    let size = sizeOfPage(bytes);
    while (bytes.length < size) {
      bytes = await reader.peek(size);
      if (bytes.length < size) break;
      size = sizeOfPage(bytes);
    }
    if (bytes.length < HEADER_BYTES) return undefined;
    const view = viewOf(bytes);
    const whole = size > 0 && size <= bytes.length;
    if (whole && checksumOf(bytes.subarray(0, size)) === view.getInt32(CHECKSUM_AT, true)) {
      reader.skip(size);
      const bodyAt = HEADER_BYTES + bytes[26];
      return {
        size,
        serial: view.getUint32(14, true),
        sequence: view.getUint32(18, true),
        granule: view.getInt32(10, true) * 2 ** 32 + view.getUint32(6, true),
        continued: (bytes[5] & 1) !== 0,
        first: (bytes[5] & 2) !== 0,
        last: (bytes[5] & 4) !== 0,
        lacing: bytes.subarray(HEADER_BYTES, bodyAt),
        body: bytes.subarray(bodyAt, size),
      };
    }
    reader.skip(1);
    await reader.skipTo('OggS');
  }
}

/** The page's size, as far as `bytes` tell it, or 0 if they are not a page. */
function sizeOfPage(bytes: Uint8Array): number {
  if (bytes.length < HEADER_BYTES) return HEADER_BYTES;
  if (!hasText(bytes, 0, 'OggS\0')) return 0;
  const bodyAt = HEADER_BYTES + bytes[26];
  let size = bodyAt;
  if (bytes.length >= bodyAt) for (let at = HEADER_BYTES; at < bodyAt; at++) size += bytes[at];
  return size;
}

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, byte) => {
  let crc = byte << 24;
  for (let bit = 0; bit < 8; bit++) crc = crc < 0 ? (crc << 1) ^ 0x04c11db7 : crc << 1;
  return crc;
});

function checksumOf(page: Uint8Array): number {
  let crc = 0;
  for (let at = 0; at < page.length; at++) {
    const byte = at >= CHECKSUM_AT && at < CHECKSUM_AT + 4 ? 0 : page[at];
    crc = (crc << 8) ^ CRC_TABLE[(crc >>> 24) ^ byte];
  }
  return crc;
}

/** Cuts the pages of one stream into packets, which may span pages. */
export class PacketSplitter {
  #unfinished: Uint8Array[] = [];

  /** The packets that end on this page, valid as long as the page. */
  split({ continued, lacing, body }: Page): Uint8Array[] {
    if (!continued) this.#unfinished = [];
    const packets: Uint8Array[] = [];
    let start = 0;
    let end = 0;
    for (const size of lacing) {
      end += size;
      if (size === 255) continue;
      const tail = body.subarray(start, end);
      packets.push(this.#unfinished.length > 0 ? joinBytes([...this.#unfinished.splice(0), tail]) : tail);
      start = end;
    }
    if (start < end && this.#unfinished.length < MAX_PACKET_PAGES) this.#unfinished.push(body.slice(start));
    return packets;
  }
}
