// Turns a layer's 32-bit sums into the next layer's 16-bit input.
import { roundToInteger } from '../lanes';
import { reserve } from '../memory';

/** output = min(max(sum · gain + bias, floor) + residual, ceiling). A floor of 0 is the ReLU. */
export class Activation {
  /** Outputs per step. */
  readonly length: usize;
  /** A vector of gains and a vector of biases for every four outputs of a step. */
  readonly scaling: usize;
  floor: i16 = 0;
  /** Keeps the next layer's sums from overflowing. */
  ceiling: i16 = 0;
  private readonly channels: usize;

  constructor(bands: usize, channels: usize) {
    this.length = bands * channels;
    this.scaling = reserve(bands * channels * 8);
    this.channels = channels;
  }

  setChannel(channel: usize, gain: f32, bias: f32): void {
    for (let output = channel; output < this.length; output += this.channels) {
      const at = this.scaling + (2 * output - (output % 4)) * 4;
      store<f32>(at, gain);
      store<f32>(at, bias, 16);
    }
  }
}

/** Writes a step from `factor` times the total of its sums in `taps` planes. A `residual` of 0 means none. */
export function finishStep(
  activation: Activation,
  sums: usize,
  taps: usize,
  planeBytes: usize,
  factor: i32,
  residual: usize,
  output: usize,
): void {
  const factors = i32x4.splat(factor),
    floors = i16x8.splat(activation.floor),
    ceilings = i16x8.splat(activation.ceiling);
  let scaling = activation.scaling;
  for (let at: usize = 0, end = activation.length * 2; at < end; at += 16, sums += 32, scaling += 64) {
    let low = i32x4.splat(0),
      high = low;
    for (let tap = sums; tap < sums + taps * planeBytes; tap += planeBytes) {
      low = i32x4.add(low, v128.load(tap));
      high = i32x4.add(high, v128.load(tap, 16));
    }
    low = rescale(i32x4.mul(low, factors), v128.load(scaling), v128.load(scaling, 16));
    high = rescale(i32x4.mul(high, factors), v128.load(scaling, 32), v128.load(scaling, 48));
    let values = i16x8.max_s(floors, i16x8.narrow_i32x4_s(low, high));
    if (residual) values = i16x8.add_sat_s(values, v128.load(residual + at));
    v128.store(output + at, i16x8.min_s(ceilings, values));
  }
}

// @inline
export function rescale(sums: v128, gains: v128, biases: v128): v128 {
  return roundToInteger(f32x4.add(f32x4.mul(f32x4.convert_i32x4_s(sums), gains), biases));
}
