/** Σ (a[n + lag] − a[n]) · (b[n + lag] − b[n]) over `count` samples, a multiple of 4. */
export function differenceProduct(a: usize, b: usize, count: i32, lag: i32): f32 {
  const shift = <usize>lag * 4;
  let sum = f32x4.splat(0);
  for (let at: usize = 0; at < <usize>count * 4; at += 16) {
    const first = f32x4.sub(v128.load(a + at + shift), v128.load(a + at));
    const second = f32x4.sub(v128.load(b + at + shift), v128.load(b + at));
    sum = f32x4.add(sum, f32x4.mul(first, second));
  }
  return sumOfLanes(sum);
}

/** target[n] += gain · source[n], for `count` values rounded up to a multiple of 4. */
export function addWeighted(target: usize, source: usize, count: i32, gain: f32): void {
  const gains = f32x4.splat(gain);
  for (let at: usize = 0; at < <usize>count * 4; at += 16) {
    v128.store(target + at, f32x4.add(v128.load(target + at), f32x4.mul(gains, v128.load(source + at))));
  }
}

/** sums[k] = Σ a[n] · b[n + k · stride] over `count` values, a multiple of 8, for k below `lags`. */
export function correlate(a: usize, b: usize, count: i32, stride: i32, lags: i32, sums: usize): void {
  for (let lag = 0; lag < lags; lag++, b += stride * 4) {
    let even = f32x4.splat(0);
    let odd = even;
    for (let at: usize = 0; at < <usize>count * 4; at += 32) {
      even = f32x4.add(even, f32x4.mul(v128.load(a + at), v128.load(b + at)));
      odd = f32x4.add(odd, f32x4.mul(v128.load(a + at, 16), v128.load(b + at, 16)));
    }
    store<f32>(sums + lag * 4, sumOfLanes(f32x4.add(even, odd)));
  }
}

// @inline
function sumOfLanes(v: v128): f32 {
  return f32x4.extract_lane(v, 0) + f32x4.extract_lane(v, 1) + f32x4.extract_lane(v, 2) + f32x4.extract_lane(v, 3);
}
