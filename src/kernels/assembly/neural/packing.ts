// Measures stored weights, and rounds them into the panels that the matrix products read.
import { roundToInteger } from '../lanes';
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
