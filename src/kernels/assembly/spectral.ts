// Measures of one frame or one spectrum.

/** Turns powers into magnitudes, in whole vectors. */
export function squareRoots(values: usize, count: i32): void {
  for (let at = values; at < values + (count << 2); at += 16) v128.store(at, f32x4.sqrt(v128.load(at)));
}

/** Σ x(k) x(k + lag) for lags from 0, in sixteens. `lags` zeros must follow the `count` values. */
export function autocorrelate(values: usize, count: i32, lags: i32, sums: usize): void {
  for (let lag = 0; lag < lags << 2; lag += 64) {
    let first = f32x4.splat(0);
    let second = first;
    let third = first;
    let fourth = first;
    for (let at = values; at < values + (count << 2); at += 4) {
      const value = v128.load32_splat(at);
      first = f32x4.add(first, f32x4.mul(value, v128.load(at + lag)));
      second = f32x4.add(second, f32x4.mul(value, v128.load(at + lag, 16)));
      third = f32x4.add(third, f32x4.mul(value, v128.load(at + lag, 32)));
      fourth = f32x4.add(fourth, f32x4.mul(value, v128.load(at + lag, 48)));
    }
    v128.store(sums + lag, first);
    v128.store(sums + lag, second, 16);
    v128.store(sums + lag, third, 32);
    v128.store(sums + lag, fourth, 48);
  }
}
