// Four gammatone channels at a time, one in each lane.

/** A group of filters is these vectors: gain, two feedback terms, four zeros, and then the state. */
const STATE = 7 * 16;
const STATE_VECTORS = 9;
export const GAMMATONE_BYTES = STATE + STATE_VECTORS * 16;

/** A ringing filter is stopped here, 300 dB down, because arithmetic on subnormal numbers is slow. */
const NEGLIGIBLE: f32 = 1e-15;

/** One second-order section: (1 + zero z⁻¹) / (1 − pole1 z⁻¹ − pole2 z⁻²). */
// @inline
function section(x0: v128, x1: v128, y1: v128, y2: v128, zero: v128, pole1: v128, pole2: v128): v128 {
  const past = f32x4.add(f32x4.mul(zero, x1), f32x4.mul(pole2, y2));
  return f32x4.add(f32x4.add(x0, past), f32x4.mul(pole1, y1));
}

/** Runs `count` samples through one group of filters, and writes a vector per sample. */
export function gammatone(group: usize, input: usize, count: i32, output: usize): void {
  const pole1 = v128.load(group, 16);
  const pole2 = v128.load(group, 32);
  const state = group + STATE;
  let x1 = v128.load(state);
  let a1 = v128.load(state, 16);
  let a2 = v128.load(state, 32);
  let b1 = v128.load(state, 48);
  let b2 = v128.load(state, 64);
  let c1 = v128.load(state, 80);
  let c2 = v128.load(state, 96);
  let d1 = v128.load(state, 112);
  let d2 = v128.load(state, 128);
  for (let n = 0; n < count; n++) {
    const x = f32x4.mul(v128.load32_splat(input + (n << 2)), v128.load(group));
    const a = section(x, x1, a1, a2, v128.load(group, 48), pole1, pole2);
    const b = section(a, a1, b1, b2, v128.load(group, 64), pole1, pole2);
    const c = section(b, b1, c1, c2, v128.load(group, 80), pole1, pole2);
    const d = section(c, c1, d1, d2, v128.load(group, 96), pole1, pole2);
    v128.store(output + (n << 4), d);
    x1 = x;
    a2 = a1;
    a1 = a;
    b2 = b1;
    b1 = b;
    c2 = c1;
    c1 = c;
    d2 = d1;
    d1 = d;
  }
  v128.store(state, x1);
  v128.store(state, a1, 16);
  v128.store(state, a2, 32);
  v128.store(state, b1, 48);
  v128.store(state, b2, 64);
  v128.store(state, c1, 80);
  v128.store(state, c2, 96);
  v128.store(state, d1, 112);
  v128.store(state, d2, 128);
}

/** Clears the state of each filter in the group that has rung out. */
export function settleGammatone(group: usize): void {
  const state = group + STATE;
  let largest = f32x4.splat(0);
  for (let i = 0; i < STATE_VECTORS; i++) largest = f32x4.pmax(largest, f32x4.abs(v128.load(state + (i << 4))));
  const ringing = f32x4.gt(largest, f32x4.splat(NEGLIGIBLE));
  for (let i = 0; i < STATE_VECTORS; i++) v128.store(state + (i << 4), v128.and(v128.load(state + (i << 4)), ringing));
}
