// Operations on the lanes of vectors that WebAssembly lacks, or that V8 makes slow.

/** Stores the transpose of the 4 × 4 matrix of 32-bit values with rows a, b, c and d, a row every `stride` bytes. */
// @inline
export function storeTransposed(target: usize, stride: usize, a: v128, b: v128, c: v128, d: v128): void {
  const abLow = i32x4.shuffle(a, b, 0, 4, 1, 5);
  const cdLow = i32x4.shuffle(c, d, 0, 4, 1, 5);
  const abHigh = i32x4.shuffle(a, b, 2, 6, 3, 7);
  const cdHigh = i32x4.shuffle(c, d, 2, 6, 3, 7);
  v128.store(target, i64x2.shuffle(abLow, cdLow, 0, 2));
  v128.store(target + stride, i64x2.shuffle(abLow, cdLow, 1, 3));
  v128.store(target + 2 * stride, i64x2.shuffle(abHigh, cdHigh, 0, 2));
  v128.store(target + 3 * stride, i64x2.shuffle(abHigh, cdHigh, 1, 3));
}

/** Turns `length` vectors, a multiple of 4, into four rows of 32-bit values, `rowBytes` apart. */
export function lanesToRows(vectors: usize, length: usize, rows: usize, rowBytes: usize): void {
  for (const end = vectors + length * 16; vectors < end; vectors += 64, rows += 16) {
    storeTransposed(
      rows,
      rowBytes,
      v128.load(vectors),
      v128.load(vectors, 16),
      v128.load(vectors, 32),
      v128.load(vectors, 48),
    );
  }
}

/** For |x| < 2²²: adding 1.5 · 2²³ leaves the nearest integer in the low bits. */
// @inline
export function roundToInteger(x: v128): v128 {
  const magic = f32x4.splat(12582912);
  return i32x4.sub(f32x4.add(x, magic), magic);
}
