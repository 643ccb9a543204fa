/**
 * Polyphase resampling by `up` / `down`. Output j is the dot product of `taps` inputs from ⌊t / up⌋ on, where
 * t = `time` + j · `down`, with the row of `filters` for the fraction that is left. `taps` is a multiple of 4.
 */
export function resamplePolyphase(
  input: usize,
  output: usize,
  count: i32,
  time: i32,
  up: i32,
  down: i32,
  filters: usize,
  rows: i32,
  taps: i32,
): void {
  const rowBytes: usize = taps << 2;
  const inputPeriod: usize = down << 2;
  const outputPeriod: usize = up << 2;
  const phases = min(count, up);
  for (let first = 0; first < phases; first++) {
    const t = <i64>time + <i64>first * down;
    const filter = filters + <usize>(((t % up) * rows + (up >> 1)) / up) * rowBytes;
    let source = input + ((<usize>(t / up)) << 2);
    let target = output + (first << 2);
    const end = output + (count << 2);

    // Outputs `up` apart share a filter, so four of them share its loads. Both loops add in the same order.
    for (; target + 3 * outputPeriod < end; target += 4 * outputPeriod, source += 4 * inputPeriod) {
      const second = source + inputPeriod;
      const third = second + inputPeriod;
      const fourth = third + inputPeriod;
      let a = f32x4.splat(0);
      let b = a;
      let c = a;
      let d = a;
      for (let offset: usize = 0; offset < rowBytes; offset += 16) {
        const weights = v128.load(filter + offset);
        a = f32x4.add(a, f32x4.mul(weights, v128.load(source + offset)));
        b = f32x4.add(b, f32x4.mul(weights, v128.load(second + offset)));
        c = f32x4.add(c, f32x4.mul(weights, v128.load(third + offset)));
        d = f32x4.add(d, f32x4.mul(weights, v128.load(fourth + offset)));
      }
      storeSum(target, a);
      storeSum(target + outputPeriod, b);
      storeSum(target + 2 * outputPeriod, c);
      storeSum(target + 3 * outputPeriod, d);
    }
    for (; target < end; target += outputPeriod, source += inputPeriod) {
      let sum = f32x4.splat(0);
      for (let offset: usize = 0; offset < rowBytes; offset += 16) {
        sum = f32x4.add(sum, f32x4.mul(v128.load(filter + offset), v128.load(source + offset)));
      }
      storeSum(target, sum);
    }
  }
}

function storeSum(target: usize, lanes: v128): void {
  const pairs = f32x4.add(lanes, f32x4.shuffle(lanes, lanes, 2, 3, 2, 3));
  store<f32>(target, f32x4.extract_lane(pairs, 0) + f32x4.extract_lane(pairs, 1));
}
