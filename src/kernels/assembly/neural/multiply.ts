// The network's inner loop: 16-bit matrix products into 32-bit sums, which wrap round and so are exact modulo 2³².

/** Output channels in a panel of weights, which is laid out [pair of inputs][channel][2]. */
export const PANEL_CHANNELS: usize = 8;
/** A panel's weights for one pair of inputs, and its sums for one row. */
export const PANEL_BYTES: usize = 32;

/**
 * Multiplies `planes` matrices, `planeBytes` apart, each by its own weights. A row is `depth` values, a multiple of 4,
 * at the offset that `rowOffsets` gives, so rows may overlap as a convolution's patches do. The weights are laid out
 * [plane][panel] and the sums [plane][row][channel].
 */
export function multiplyPlanes(
  input: usize,
  planes: usize,
  planeBytes: usize,
  rowOffsets: usize,
  rows: usize,
  depth: usize,
  weights: usize,
  channels: usize,
  sums: usize,
): void {
  const panelBytes = depth * PANEL_CHANNELS * 2;
  const rowBytes = channels * 4;
  for (; planes > 0; planes--, input += planeBytes, sums += rows * rowBytes) {
    for (let column = sums; column < sums + rowBytes; column += PANEL_BYTES, weights += panelBytes) {
      let row: usize = 0;
      for (; row + 4 <= rows; row += 4) {
        multiplyFourRows(input, rowOffsets + row * 4, weights, weights + panelBytes, column + row * rowBytes, rowBytes);
      }
      for (; row < rows; row++) {
        multiplyRow(input + load<usize>(rowOffsets + row * 4), weights, weights + panelBytes, column + row * rowBytes);
      }
    }
  }
}

// @inline
function multiplyFourRows(
  input: usize,
  offsets: usize,
  weights: usize,
  end: usize,
  sums: usize,
  rowBytes: usize,
): void {
  let a = input + load<usize>(offsets),
    b = input + load<usize>(offsets, 4),
    c = input + load<usize>(offsets, 8),
    d = input + load<usize>(offsets, 12);
  let aLow = i32x4.splat(0),
    aHigh = aLow,
    bLow = aLow,
    bHigh = aLow,
    cLow = aLow,
    cHigh = aLow,
    dLow = aLow,
    dHigh = aLow;
  do {
    const low = v128.load(weights),
      high = v128.load(weights, 16);
    let pair = v128.load32_splat(a);
    aLow = addProducts(aLow, pair, low);
    aHigh = addProducts(aHigh, pair, high);
    pair = v128.load32_splat(b);
    bLow = addProducts(bLow, pair, low);
    bHigh = addProducts(bHigh, pair, high);
    pair = v128.load32_splat(c);
    cLow = addProducts(cLow, pair, low);
    cHigh = addProducts(cHigh, pair, high);
    pair = v128.load32_splat(d);
    dLow = addProducts(dLow, pair, low);
    dHigh = addProducts(dHigh, pair, high);
    a += 4;
    b += 4;
    c += 4;
    d += 4;
    weights += PANEL_BYTES;
  } while (weights < end);
  storeSums(sums, aLow, aHigh);
  storeSums(sums + rowBytes, bLow, bHigh);
  storeSums(sums + 2 * rowBytes, cLow, cHigh);
  storeSums(sums + 3 * rowBytes, dLow, dHigh);
}

/** Takes two pairs a turn, so that no addition waits for the one before. */
// @inline
function multiplyRow(row: usize, weights: usize, end: usize, sums: usize): void {
  let low = i32x4.splat(0),
    high = low;
  do {
    const first = v128.load32_splat(row),
      second = v128.load32_splat(row + 4);
    low = i32x4.add(low, addProducts(i32x4.dot_i16x8_s(first, v128.load(weights)), second, v128.load(weights, 32)));
    high = i32x4.add(
      high,
      addProducts(i32x4.dot_i16x8_s(first, v128.load(weights, 16)), second, v128.load(weights, 48)),
    );
    row += 8;
    weights += 2 * PANEL_BYTES;
  } while (weights < end);
  storeSums(sums, low, high);
}

// @inline
function addProducts(sums: v128, pair: v128, weights: v128): v128 {
  return i32x4.add(sums, i32x4.dot_i16x8_s(pair, weights));
}

// @inline
function storeSums(at: usize, low: v128, high: v128): void {
  v128.store(at, low);
  v128.store(at, high, 16);
}
