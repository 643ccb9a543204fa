// Single-precision matrix kernels for CNMF.

/** A tile is 2 rows by 12 columns. With a third row V8 runs out of SIMD registers, and loses 40% of the speed. */
const TILE_ROWS = 2;
const TILE_BYTES = 48;
/** This many rows of a column panel of B stay in the first-level cache. */
const PANEL_DEPTH = 256;

/** Values stop shrinking here, so that neither they nor their products become subnormal, which is slow. */
const SMALLEST: f32 = 1e-12;

/**
 * C += A B. B and C are dense, with `columns` a multiple of 12. A(i, k) is the float at i · rowStep + k · innerStep,
 * so A may be transposed, and its rows may overlap, which makes the product a convolution.
 */
export function multiplyAdd(
  c: usize,
  a: usize,
  rowStep: i32,
  innerStep: i32,
  b: usize,
  rows: i32,
  inner: i32,
  columns: i32,
): void {
  const rowBytes = columns << 2;
  const aRow = rowStep << 2;
  const aInner = innerStep << 2;
  for (let first = 0; first < inner; first += PANEL_DEPTH) {
    const depth = min(PANEL_DEPTH, inner - first);
    for (let column = 0; column < rowBytes; column += TILE_BYTES) {
      const panel = b + first * rowBytes + column;
      for (let row = 0; row < rows; row += TILE_ROWS) {
        // Past the last row, a tile repeats that row, and stores the same sums again.
        const second = min(1, rows - 1 - row);
        const left = a + row * aRow + first * aInner;
        const sums = c + row * rowBytes + column;
        addTile(sums, sums + second * rowBytes, left, second * aRow, aInner, panel, depth, rowBytes);
      }
    }
  }
}

// @inline
function addTile(c0: usize, c1: usize, a: usize, toSecond: i32, aStep: i32, b: usize, depth: i32, bStep: i32): void {
  let s00 = v128.load(c0);
  let s01 = v128.load(c0, 16);
  let s02 = v128.load(c0, 32);
  let s10 = v128.load(c1);
  let s11 = v128.load(c1, 16);
  let s12 = v128.load(c1, 32);
  const end = b + depth * bStep;
  do {
    const b0 = v128.load(b);
    const b1 = v128.load(b, 16);
    const b2 = v128.load(b, 32);
    const a0 = v128.load32_splat(a);
    s00 = f32x4.add(s00, f32x4.mul(a0, b0));
    s01 = f32x4.add(s01, f32x4.mul(a0, b1));
    s02 = f32x4.add(s02, f32x4.mul(a0, b2));
    const a1 = v128.load32_splat(a + toSecond);
    s10 = f32x4.add(s10, f32x4.mul(a1, b0));
    s11 = f32x4.add(s11, f32x4.mul(a1, b1));
    s12 = f32x4.add(s12, f32x4.mul(a1, b2));
    a += aStep;
    b += bStep;
  } while (b < end);
  v128.store(c0, s00);
  v128.store(c0, s01, 16);
  v128.store(c0, s02, 32);
  v128.store(c1, s10);
  v128.store(c1, s11, 16);
  v128.store(c1, s12, 32);
}

/** values ← values • numerators / denominators, over a multiple of 4 values. Zeros, the padding, stay zeros. */
export function multiplicativeUpdate(values: usize, numerators: usize, denominators: usize, count: i32): void {
  const smallest = f32x4.splat(SMALLEST);
  const zero = f32x4.splat(0);
  for (let at = 0; at < count << 2; at += 16) {
    const value = v128.load(values + at);
    const ratio = f32x4.div(v128.load(numerators + at), f32x4.add(v128.load(denominators + at), smallest));
    v128.store(values + at, v128.and(f32x4.pmax(f32x4.mul(value, ratio), smallest), f32x4.gt(value, zero)));
  }
}

/** Scales each column to unit length, where it has any. `columns` is a multiple of 4. */
export function normaliseColumns(matrix: usize, rows: i32, columns: i32): void {
  const rowBytes = columns << 2;
  const end = matrix + rows * rowBytes;
  for (let top = matrix; top < matrix + rowBytes; top += 16) {
    let squares = f32x4.splat(SMALLEST * SMALLEST);
    for (let at = top; at < end; at += rowBytes) squares = f32x4.add(squares, f32x4.mul(v128.load(at), v128.load(at)));
    const scale = f32x4.div(f32x4.splat(1), f32x4.sqrt(squares));
    for (let at = top; at < end; at += rowBytes) v128.store(at, f32x4.mul(v128.load(at), scale));
  }
}
