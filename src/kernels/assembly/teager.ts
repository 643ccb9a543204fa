// Teager energy and energy separation (eqs. 12–14). The lanes are channels or successive samples, as the caller likes.

/** Eq. 12. */
// @inline
export function teager(before: v128, now: v128, after: v128): v128 {
  return f32x4.sub(f32x4.mul(now, now), f32x4.mul(before, after));
}

/** cos Ω of eq. 13 at x(n), from x(n − 2) … x(n + 1) and the Teager energy at x(n). */
// @inline
export function frequencyCosine(earlier: v128, before: v128, now: v128, after: v128, energy: v128, one: v128): v128 {
  const ofDifference = teager(f32x4.sub(before, earlier), f32x4.sub(now, before), f32x4.sub(after, now));
  return f32x4.sub(one, f32x4.div(ofDifference, f32x4.add(energy, energy)));
}

/** The lanes where the separation has a real solution. */
// @inline
export function separable(energy: v128, squaredSine: v128): v128 {
  const zero = f32x4.splat(0);
  return v128.and(f32x4.gt(energy, zero), f32x4.gt(squaredSine, zero));
}

/** π, and Abramowitz and Stegun's 4.4.45 from the highest power down. Loading beats rebuilding constants in a loop. */
const ARCCOS = memory.data<f32>([Mathf.PI, -0.0187293, 0.074261, -0.2121144, 1.5707288]);

/** Good to 7e-5, which is 0.1 Hz at a rate of 8 kHz. */
// @inline
export function arccos(cosine: v128, one: v128): v128 {
  const x = f32x4.abs(cosine);
  let series = v128.load32_splat(ARCCOS, 4);
  series = f32x4.add(f32x4.mul(series, x), v128.load32_splat(ARCCOS, 8));
  series = f32x4.add(f32x4.mul(series, x), v128.load32_splat(ARCCOS, 12));
  series = f32x4.add(f32x4.mul(series, x), v128.load32_splat(ARCCOS, 16));
  const acute = f32x4.mul(series, f32x4.sqrt(f32x4.sub(one, x)));
  return f32x4.abs(f32x4.sub(v128.and(v128.load32_splat(ARCCOS), i32x4.shr_s(cosine, 31)), acute));
}

/** Reads one sample on either side, and works in whole vectors. */
export function teagerEnergy(signal: usize, count: i32, energy: usize): void {
  for (let at = 0; at < count << 2; at += 16) {
    const x = signal + at;
    v128.store(energy + at, teager(v128.load(x - 4), v128.load(x), v128.load(x + 4)));
  }
}

/** Writes A and Ω, or zeros where there is no solution. Reads two samples before and one after, in whole vectors. */
export function separateEnergy(signal: usize, count: i32, amplitude: usize, frequency: usize): void {
  const one = f32x4.splat(1);
  for (let at = 0; at < count << 2; at += 16) {
    const x = signal + at;
    const energy = teager(v128.load(x - 4), v128.load(x), v128.load(x + 4));
    const cosine = frequencyCosine(v128.load(x - 8), v128.load(x - 4), v128.load(x), v128.load(x + 4), energy, one);
    const squaredSine = f32x4.sub(one, f32x4.mul(cosine, cosine));
    const valid = separable(energy, squaredSine);
    v128.store(amplitude + at, v128.and(f32x4.sqrt(f32x4.div(energy, squaredSine)), valid));
    v128.store(frequency + at, v128.and(arccos(cosine, one), valid));
  }
}
