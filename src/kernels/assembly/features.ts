// The network's input: band powers, and their logarithms with the level and the channel taken out.
import { roundToInteger } from './lanes';

/** 60 dB under the mean power. */
const POWER_FLOOR: f32 = 1e-6;

/**
 * Weighted sums of the vectors in `power`, a vector a band. `table` holds, for each band in turn, its first bin, its
 * count of bins and as many weights, all as floats. The mean of the bands follows the last band.
 */
export function poolBands(power: usize, table: usize, bandCount: i32, bands: usize): void {
  let total = f32x4.splat(0);
  for (let band = 0; band < bandCount; band++, bands += 16) {
    let bin = power + usize(i32(load<f32>(table))) * 16;
    const end = table + 8 + usize(i32(load<f32>(table, 4))) * 4;
    let sum = f32x4.splat(0);
    for (table += 8; table < end; table += 4, bin += 16) {
      sum = f32x4.add(sum, f32x4.mul(v128.load(bin), v128.load32_splat(table)));
    }
    v128.store(bands, sum);
    total = f32x4.add(total, sum);
  }
  v128.store(bands, f32x4.div(total, f32x4.splat(f32(bandCount))));
}

/**
 * Puts the float at `source`, or zero if that address is 0, among `length` doubles, a multiple of 4, and adds them all
 * afresh. A running sum would keep the rounding errors of a loud passage through the quiet one after it.
 */
export function replaceAndSum(values: usize, length: usize, index: usize, source: usize): f64 {
  store<f64>(values + index * 8, source ? f64(load<f32>(source)) : 0);
  let even = f64x2.splat(0),
    odd = even;
  for (const end = values + length * 8; values < end; values += 32) {
    even = f64x2.add(even, v128.load(values));
    odd = f64x2.add(odd, v128.load(values, 16));
  }
  const pair = f64x2.add(even, odd);
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

/**
 * Writes a frame's pairs of 16-bit planes: round(scale · (¼ ln(gain · power + floor) + 1)), and that less its recent
 * mean. `sums` holds each band's sum over `meanFrames` frames, as integers so that it cannot drift; `oldest` holds the
 * frame that leaves those sums, and gets this one in its place.
 */
export function normaliseFrame(
  power: usize,
  bandCount: usize,
  gain: f32,
  scale: f32,
  oldest: usize,
  sums: usize,
  meanFrames: f32,
  planes: usize,
): void {
  const gains = f32x4.splat(gain),
    floor = f32x4.splat(POWER_FLOOR),
    share = f32x4.splat(1 / meanFrames);
  const slope = f32x4.splat(scale / 4),
    offset = f32x4.splat(scale);
  for (let at: usize = 0; at < bandCount * 4; at += 16) {
    const ratio = f32x4.pmax(floor, f32x4.add(f32x4.mul(v128.load(power + at), gains), floor));
    const level = roundToInteger(f32x4.add(f32x4.mul(logarithm(ratio), slope), offset));
    const sum = i32x4.add(v128.load(sums + at), i32x4.sub(level, v128.load16x4_s(oldest + at / 2)));
    const change = i32x4.sub(level, roundToInteger(f32x4.mul(f32x4.convert_i32x4_s(sum), share)));
    const both = i16x8.narrow_i32x4_s(level, change);
    v128.store(sums + at, sum);
    v128.store64_lane(oldest + at / 2, both, 0);
    v128.store(planes + at, i16x8.shuffle(both, both, 0, 4, 1, 5, 2, 6, 3, 7));
  }
}

/** ln x = e ln 2 + 2 artanh((m − 1) / (m + 1)), where x = m · 2^e and m lies in [√½, √2). Good to 2e-6. */
// @inline
function logarithm(x: v128): v128 {
  const one = f32x4.splat(1);
  const exponent = i32x4.shr_s(i32x4.sub(x, f32x4.splat(Mathf.SQRT1_2)), 23);
  const mantissa = i32x4.sub(x, i32x4.shl(exponent, 23));
  const z = f32x4.div(f32x4.sub(mantissa, one), f32x4.add(mantissa, one));
  const square = f32x4.mul(z, z);
  const tail = f32x4.add(f32x4.splat(2.0 / 3), f32x4.mul(square, f32x4.splat(2.0 / 5)));
  const series = f32x4.mul(z, f32x4.add(f32x4.splat(2), f32x4.mul(square, tail)));
  return f32x4.add(series, f32x4.mul(f32x4.convert_i32x4_s(exponent), f32x4.splat(Mathf.LN2)));
}
