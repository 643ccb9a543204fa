// The binary syntax of Matroska and WebM (RFC 8794).

export interface ElementHeader {
  id: number;
  /** Bytes of the ID and the size. */
  headerBytes: number;
  /** Unknown where the element was written live. */
  size: number | undefined;
}

export const MAX_HEADER_BYTES = 12;

/** A variable-size integer, whose leading zeros give its length. */
export function parseVint(bytes: Uint8Array, at: number): { value: number; length: number } | undefined {
  const length = Math.clz32(bytes[at]) - 23;
  if (length > 8 || at + length > bytes.length) return undefined;
  let value = bytes[at] & (0xff >> length);
  for (let i = 1; i < length; i++) value = value * 256 + bytes[at + i];
  return { value, length };
}

export function parseElementHeader(bytes: Uint8Array): ElementHeader | undefined {
  const id = parseVint(bytes, 0);
  const size = id && id.length <= 4 ? parseVint(bytes, id.length) : undefined;
  if (!id || !size) return undefined;
  return {
    id: id.value + 128 ** id.length,
    headerBytes: id.length + size.length,
    size: size.value >= 128 ** size.length - 1 ? undefined : size.value,
  };
}

export function parseUnsigned(bytes: Uint8Array): number {
  return bytes.subarray(0, 8).reduce((value, byte) => value * 256 + byte, 0);
}

/** The bodies of the whole elements in `bytes`, with their IDs. */
export function* childrenOf(bytes: Uint8Array): Generator<[number, Uint8Array]> {
  for (let rest = bytes; ; ) {
    const header = parseElementHeader(rest);
    if (header?.size === undefined || header.headerBytes + header.size > rest.length) return;
    yield [header.id, rest.subarray(header.headerBytes, header.headerBytes + header.size)];
    rest = rest.subarray(header.headerBytes + header.size);
  }
}

export const LACING = { none: 0, xiph: 1, fixed: 2, ebml: 3 };

/** The packets that share a block (RFC 9559, section 10.3). */
export function unlace(bytes: Uint8Array, lacing: number): Uint8Array[] {
  if (lacing === LACING.none) return [bytes];
  const count = bytes[0] + 1;
  const sizes: number[] = [];
  let at = 1;
  for (let size = 0; sizes.length < count - 1; sizes.push(size)) {
    if (lacing === LACING.fixed) {
      size = Math.floor((bytes.length - 1) / count);
    } else if (lacing === LACING.xiph) {
      for (size = 0; bytes[at] === 255; at++) size += 255;
      size += bytes[at++];
    } else {
      const coded = parseVint(bytes, at);
      if (!coded) return [];
      at += coded.length;
      size += sizes.length === 0 ? coded.value : coded.value - (128 ** coded.length / 2 - 1);
    }
    if (!(size >= 0)) return [];
  }
  return [...sizes, bytes.length].map((size) => {
    at += size;
    return bytes.subarray(at - size, at);
  });
}
