// Winograd's F(4, 3) along time: four steps of a three-tap layer from six matrix products in place of twelve, by
// evaluation at 0, ±1, ±2 and ∞. All in integers, so it gives exactly 24 times the sums of the plain convolution.
import { Activation, rescale } from './finish';

export const TILE_TAPS: usize = 3;
export const TILE_STEPS: usize = 4;
export const TILE_PLANES: usize = 6;
/** The transforms multiply the sums by this, and no weight by more. */
export const TILE_FACTOR = 24;

/** Makes six planes of weights from the three taps' planes. */
export function transformWeights(taps: usize, planeBytes: usize, planes: usize): void {
  for (const end = taps + planeBytes; taps < end; taps += 16, planes += 16) {
    const first = v128.load(taps),
      middle = v128.load(taps + planeBytes),
      last = v128.load(taps + 2 * planeBytes);
    const evenAtOne = i16x8.add(first, last);
    const evenAtTwo = i16x8.add(first, i16x8.shl(last, 2)),
      oddAtTwo = i16x8.shl(middle, 1);
    v128.store(planes, i16x8.mul(first, i16x8.splat(6)));
    v128.store(planes + planeBytes, i16x8.mul(i16x8.add(evenAtOne, middle), i16x8.splat(-4)));
    v128.store(planes + 2 * planeBytes, i16x8.mul(i16x8.sub(evenAtOne, middle), i16x8.splat(-4)));
    v128.store(planes + 3 * planeBytes, i16x8.add(evenAtTwo, oddAtTwo));
    v128.store(planes + 4 * planeBytes, i16x8.sub(evenAtTwo, oddAtTwo));
    v128.store(planes + 5 * planeBytes, i16x8.mul(last, i16x8.splat(24)));
  }
}

/**
 * Makes a step in each of six planes from six steps of input, `gap` bytes apart. Values grow at most 8-fold if the
 * input is never negative, and 10-fold otherwise.
 */
export function transformTile(input: usize, gap: usize, stepBytes: usize, planes: usize, planeBytes: usize): void {
  const end = input + stepBytes;
  do {
    const x0 = v128.load(input),
      x1 = v128.load(input + gap),
      x2 = v128.load(input + 2 * gap);
    const x3 = v128.load(input + 3 * gap),
      x4 = v128.load(input + 4 * gap),
      x5 = v128.load(input + 5 * gap);
    const evenAtOne = i16x8.sub(x4, i16x8.shl(x2, 2)),
      oddAtOne = i16x8.sub(x3, i16x8.shl(x1, 2));
    const evenAtTwo = i16x8.sub(x4, x2),
      oddRise = i16x8.sub(x3, x1),
      oddAtTwo = i16x8.add(oddRise, oddRise);
    v128.store(planes, i16x8.add(i16x8.shl(i16x8.sub(x0, x2), 2), evenAtTwo));
    v128.store(planes + planeBytes, i16x8.add(evenAtOne, oddAtOne));
    v128.store(planes + 2 * planeBytes, i16x8.sub(evenAtOne, oddAtOne));
    v128.store(planes + 3 * planeBytes, i16x8.add(evenAtTwo, oddAtTwo));
    v128.store(planes + 4 * planeBytes, i16x8.sub(evenAtTwo, oddAtTwo));
    v128.store(planes + 5 * planeBytes, i16x8.sub(i16x8.sub(x5, x3), i16x8.shl(oddRise, 2)));
    input += 16;
    planes += 16;
  } while (input < end);
}

/** As `finishStep`, but writes four steps from a tile's sums in six planes. The gaps between steps are in bytes. */
export function finishTile(
  activation: Activation,
  sums: usize,
  planeBytes: usize,
  residual: usize,
  residualGap: usize,
  output: usize,
  outputGap: usize,
): void {
  const floors = i16x8.splat(activation.floor),
    ceilings = i16x8.splat(activation.ceiling);
  let scaling = activation.scaling;
  const end = output + activation.length * 2;
  do {
    const atOne = v128.load(sums + planeBytes),
      atMinusOne = v128.load(sums + 2 * planeBytes);
    const atTwo = v128.load(sums + 3 * planeBytes),
      atMinusTwo = v128.load(sums + 4 * planeBytes);
    const evenAtOne = i32x4.add(atOne, atMinusOne),
      oddAtOne = i32x4.sub(atOne, atMinusOne);
    const evenAtTwo = i32x4.add(atTwo, atMinusTwo),
      oddAtTwo = i32x4.sub(atTwo, atMinusTwo);
    const gains = v128.load(scaling),
      biases = v128.load(scaling, 16);
    const y0 = rescale(i32x4.add(i32x4.add(evenAtOne, evenAtTwo), v128.load(sums)), gains, biases);
    const y1 = rescale(i32x4.add(oddAtOne, i32x4.shl(oddAtTwo, 1)), gains, biases);
    const y2 = rescale(i32x4.add(evenAtOne, i32x4.shl(evenAtTwo, 2)), gains, biases);
    const y3 = rescale(
      i32x4.add(i32x4.add(oddAtOne, i32x4.shl(oddAtTwo, 3)), v128.load(sums + 5 * planeBytes)),
      gains,
      biases,
    );
    let early = i16x8.max_s(floors, i16x8.narrow_i32x4_s(y0, y1));
    let late = i16x8.max_s(floors, i16x8.narrow_i32x4_s(y2, y3));
    if (residual) {
      early = i16x8.add_sat_s(early, loadHalves(residual, residualGap));
      late = i16x8.add_sat_s(late, loadHalves(residual + 2 * residualGap, residualGap));
      residual += 8;
    }
    storeHalves(output, outputGap, i16x8.min_s(ceilings, early));
    storeHalves(output + 2 * outputGap, outputGap, i16x8.min_s(ceilings, late));
    output += 8;
    sums += 16;
    scaling += 32;
  } while (output < end);
}

// @inline
function loadHalves(at: usize, gap: usize): v128 {
  return v128.load64_lane(at + gap, v128.load64_zero(at), 1);
}

// @inline
function storeHalves(at: usize, gap: usize, values: v128): void {
  v128.store64_lane(at, values, 0);
  v128.store64_lane(at + gap, values, 1);
}
