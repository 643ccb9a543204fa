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

/** target[n] += gain · source[n], for `count` values rounded up to a multiple of 4. */
export function addWeighted(target: usize, source: usize, count: i32, gain: f32): void {
  const gains = f32x4.splat(gain);
  for (let at: usize = 0; at < <usize>count * 4; at += 16) {
    v128.store(target + at, f32x4.add(v128.load(target + at), f32x4.mul(gains, v128.load(source + at))));
  }
}

// Levels below are in dB, laid out [frame][band], with a multiple of 4 bands.

/** peaks[band] = the highest level in that band. */
export function peakLevels(levels: usize, frames: i32, bands: i32, peaks: usize): void {
  const row = <usize>bands * 4;
  for (let band: usize = 0; band < row; band += 16) {
    let peak = v128.load(levels + band);
    for (let at = band; at < <usize>frames * row; at += row) peak = f32x4.pmax(peak, v128.load(levels + at));
    v128.store(peaks + band, peak);
  }
}

/** ratios[band] = the least of target − min(first, second) in that band. */
export function leastRatios(target: usize, first: usize, second: usize, frames: i32, bands: i32, ratios: usize): void {
  const row = <usize>bands * 4;
  for (let band: usize = 0; band < row; band += 16) {
    let least = f32x4.splat(Infinity);
    for (let at = band; at < <usize>frames * row; at += row) {
      const source = f32x4.pmin(v128.load(first + at), v128.load(second + at));
      least = f32x4.pmin(least, f32x4.sub(v128.load(target + at), source));
    }
    v128.store(ratios + band, least);
  }
}

/** levels = max(levels, source + gains[band] + offset). */
export function raiseLevels(levels: usize, source: usize, gains: usize, offset: f32, frames: i32, bands: i32): void {
  const row = <usize>bands * 4;
  for (let band: usize = 0; band < row; band += 16) {
    const gain = f32x4.add(v128.load(gains + band), f32x4.splat(offset));
    for (let at = band; at < <usize>frames * row; at += row) {
      v128.store(levels + at, f32x4.pmax(v128.load(levels + at), f32x4.add(v128.load(source + at), gain)));
    }
  }
}
