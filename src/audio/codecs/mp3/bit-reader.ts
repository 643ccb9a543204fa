export class BitReader {
  /** In bits. */
  position: number;
  readonly #bytes: Uint8Array;

  constructor(bytes: Uint8Array, position = 0) {
    this.#bytes = bytes;
    this.position = position;
  }

  /** Up to 16 bits, the most significant first. Past the end they are zeros. */
  read(width: number): number {
    const at = this.position >> 3;
    const bits = (this.#bytes[at] << 16) | (this.#bytes[at + 1] << 8) | this.#bytes[at + 2];
    const value = (bits >> (24 - (this.position & 7) - width)) & ((1 << width) - 1);
    this.position += width;
    return value;
  }
}
