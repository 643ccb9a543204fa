// What surrounds a layer's matrix products: packing its weights, and turning its sums into the next layer's input.
import { roundToInteger } from './lanes';
import { PANEL_BYTES, PANEL_CHANNELS } from './multiply';

/** The largest |sum| of these 16-bit weights times inputs that lie in [0, 1], or in [−1, 1] if `signed`. */
export function largestSum(weights: usize, count: usize, signed: bool): i32 {
  let nets = i32x4.splat(0),
    grosses = nets;
  for (const end = weights + count * 2; weights < end; weights += 8) {
    const four = v128.load16x4_s(weights);
    nets = i32x4.add(nets, four);
    grosses = i32x4.add(grosses, i32x4.abs(four));
  }
  const gross = sumOfLanes(grosses);
  return signed ? gross : (gross + abs(sumOfLanes(nets))) / 2;
}

function sumOfLanes(v: v128): i32 {
  return i32x4.extract_lane(v, 0) + i32x4.extract_lane(v, 1) + i32x4.extract_lane(v, 2) + i32x4.extract_lane(v, 3);
}

/** Rounds one output channel's [tap][depth] weights, times `ratio`, into its panel in a plane for each tap. */
export function packChannel(
  weights: usize,
  taps: usize,
  depth: usize,
  ratio: f32,
  channel: usize,
  planes: usize,
  planeBytes: usize,
): void {
  const panelBytes = (depth / 2) * PANEL_BYTES;
  const first = planes + (channel / PANEL_CHANNELS) * panelBytes + (channel % PANEL_CHANNELS) * 4;
  const ratios = f32x4.splat(ratio);
  for (let panel = first; panel < first + taps * planeBytes; panel += planeBytes) {
    for (let at = panel; at < panel + panelBytes; at += 2 * PANEL_BYTES, weights += 8) {
      const rounded = roundToInteger(f32x4.mul(f32x4.convert_i32x4_s(v128.load16x4_s(weights)), ratios));
      const pairs = i16x8.narrow_i32x4_s(rounded, rounded);
      v128.store32_lane(at, pairs, 0);
      v128.store32_lane(at + PANEL_BYTES, pairs, 1);
    }
  }
}

/**
 * Writes a step of `length` outputs from `factor` times the total of its sums in `taps` planes. A `floor` of 0 is the
 * ReLU, the step at `residual` is added unless that is 0, and `ceiling` keeps the next layer's sums from overflowing.
 */
export function finishStep(
  sums: usize,
  taps: usize,
  planeBytes: usize,
  factor: i32,
  length: usize,
  scaling: usize,
  floor: i32,
  ceiling: i32,
  residual: usize,
  output: usize,
): void {
  const factors = i32x4.splat(factor),
    floors = i16x8.splat(i16(floor)),
    ceilings = i16x8.splat(i16(ceiling));
  for (let at: usize = 0; at < length * 2; at += 16, sums += 32, scaling += 64) {
    let low = i32x4.splat(0),
      high = low;
    for (let tap = sums; tap < sums + taps * planeBytes; tap += planeBytes) {
      low = i32x4.add(low, v128.load(tap));
      high = i32x4.add(high, v128.load(tap, 16));
    }
    const rescaled = i16x8.narrow_i32x4_s(
      rescale(i32x4.mul(low, factors), v128.load(scaling), v128.load(scaling, 16)),
      rescale(i32x4.mul(high, factors), v128.load(scaling, 32), v128.load(scaling, 48)),
    );
    let values = i16x8.max_s(floors, rescaled);
    if (residual) values = i16x8.add_sat_s(values, v128.load(residual + at));
    v128.store(output + at, i16x8.min_s(ceilings, values));
  }
}

/** A layer's `scaling` holds a vector of gains and a vector of biases for every four outputs of a step. */
// @inline
export function rescale(sums: v128, gains: v128, biases: v128): v128 {
  return roundToInteger(f32x4.add(f32x4.mul(f32x4.convert_i32x4_s(sums), gains), biases));
}

/** Halves a frame's pairs of features into every `bandBytes`-th place of a step. */
export function stackFrame(planes: usize, bands: usize, target: usize, bandBytes: usize): void {
  for (const end = planes + bands * 4; planes < end; planes += 16, target += 4 * bandBytes) {
    const pairs = i16x8.shr_s(v128.load(planes), 1);
    v128.store32_lane(target, pairs, 0);
    v128.store32_lane(target + bandBytes, pairs, 1);
    v128.store32_lane(target + 2 * bandBytes, pairs, 2);
    v128.store32_lane(target + 3 * bandBytes, pairs, 3);
  }
}

/** Whether all of `steps` steps are the same. */
export function isSteady(input: usize, steps: usize, stepBytes: usize): bool {
  for (const end = input + (steps - 1) * stepBytes; input < end; input += 16) {
    if (v128.any_true(v128.xor(v128.load(input), v128.load(input + stepBytes)))) return false;
  }
  return true;
}
