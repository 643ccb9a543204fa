/** Σ (a[n + lag] − a[n]) · (b[n + lag] − b[n]) over `count` samples, a multiple of 4. */
export function differenceProduct(a: usize, b: usize, count: i32, lag: i32): f32 {
  const shift = <usize>lag * 4;
  let sum = f32x4.splat(0);
  for (let at: usize = 0; at < <usize>count * 4; at += 16) {
    const first = f32x4.sub(v128.load(a + at + shift), v128.load(a + at));
    const second = f32x4.sub(v128.load(b + at + shift), v128.load(b + at));
    sum = f32x4.add(sum, f32x4.mul(first, second));
  }
  return (
    f32x4.extract_lane(sum, 0) + f32x4.extract_lane(sum, 1) + f32x4.extract_lane(sum, 2) + f32x4.extract_lane(sum, 3)
  );
}

/** target[n] += gain · source[n], for `count` samples rounded up to a multiple of 4. */
export function addChannel(target: usize, source: usize, count: i32, gain: f32): void {
  const gains = f32x4.splat(gain);
  for (let at: usize = 0; at < <usize>count * 4; at += 16) {
    v128.store(target + at, f32x4.add(v128.load(target + at), f32x4.mul(gains, v128.load(source + at))));
  }
}
