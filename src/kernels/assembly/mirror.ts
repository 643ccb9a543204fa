// WebAssembly cannot swap bytes, so a bit stream is held backwards: a plain load then gives big-endian bits.

/** Copies `count` bytes backwards, so that the first lies just below `mirrorEnd`. It needs 16 bytes more below them. */
export function mirrorBytes(source: usize, count: i32, mirrorEnd: usize): void {
  const backwards = i8x16(15, 14, 13, 12, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0);
  for (let i = 0; i < count; i += 16) v128.store(mirrorEnd - 16 - i, i8x16.swizzle(v128.load(source + i), backwards));
}

/** At least 57 bits of a mirrored stream, from bit `position` on, at the top. */
// @inline
export function bitsAt(mirrorEnd: usize, position: u32): u64 {
  return load<u64>(mirrorEnd - 8 - (position >> 3)) << (position & 7);
}
