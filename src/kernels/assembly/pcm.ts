// Conversions between stored samples and floats. Each may read and write up to one vector past `count`.

export function floatsFromS16(source: usize, target: usize, count: i32): void {
  const scale = f32x4.splat(1.0 / 32768.0);
  for (let i = 0; i < count; i += 4) {
    v128.store(target + (i << 2), f32x4.mul(f32x4.convert_i32x4_s(v128.load16x4_s(source + (i << 1))), scale));
  }
}

export function floatsFromS24(source: usize, target: usize, count: i32): void {
  const scale = f32x4.splat(1.0 / 2147483648.0);
  const toTopBytes = i8x16(-1, 0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11);
  for (let i = 0; i < count; i += 4) {
    const integers = i8x16.swizzle(v128.load(source + i * 3), toTopBytes);
    v128.store(target + (i << 2), f32x4.mul(f32x4.convert_i32x4_s(integers), scale));
  }
}

export function floatsFromS32(source: usize, target: usize, count: i32): void {
  const scale = f32x4.splat(1.0 / 2147483648.0);
  for (let i = 0; i < count; i += 4) {
    v128.store(target + (i << 2), f32x4.mul(f32x4.convert_i32x4_s(v128.load(source + (i << 2))), scale));
  }
}

export function floatsFromF64(source: usize, target: usize, count: i32): void {
  for (let i = 0; i < count; i++) store<f32>(target + (i << 2), <f32>load<f64>(source + (i << 3)));
}

/** Looks each byte up in a table of 256 floats. */
export function floatsFromBytes(source: usize, target: usize, count: i32, table: usize): void {
  for (let i = 0; i < count; i++)
    store<f32>(target + (i << 2), load<f32>(table + ((<usize>load<u8>(source + i)) << 2)));
}

/** Splits interleaved floats into planes that lie `planeBytes` apart. */
export function deinterleave(source: usize, target: usize, frames: i32, channels: i32, planeBytes: usize): void {
  if (channels === 2) {
    for (let i = 0; i < frames; i += 4) {
      const first = v128.load(source + (i << 3));
      const second = v128.load(source + (i << 3), 16);
      v128.store(target + (i << 2), f32x4.shuffle(first, second, 0, 2, 4, 6));
      v128.store(target + planeBytes + (i << 2), f32x4.shuffle(first, second, 1, 3, 5, 7));
    }
    return;
  }
  for (let i = 0; i < frames; i++) {
    for (let channel = 0; channel < channels; channel++) {
      store<f32>(target + <usize>channel * planeBytes + (i << 2), load<f32>(source + ((i * channels + channel) << 2)));
    }
  }
}

/** Turns integers that were divided by `largest` into the same integers divided by `largest` + 1, in place. */
export function rescaleIntegers(samples: usize, count: i32, largest: f32): void {
  const up = f32x4.splat(largest);
  const down = f32x4.splat(1 / (largest + 1));
  for (let at = samples; at < samples + 4 * count; at += 16) {
    v128.store(at, f32x4.mul(f32x4.nearest(f32x4.mul(v128.load(at), up)), down));
  }
}

/** The index of the first sample that is NaN or larger in magnitude than `limit`, or −1. */
export function findBeyond(samples: usize, count: i32, limit: f32): i32 {
  const limits = f32x4.splat(limit);
  let i = 0;
  while (i + 4 <= count && i32x4.all_true(f32x4.le(f32x4.abs(v128.load(samples + (i << 2))), limits))) i += 4;
  for (; i < count; i++) if (!(abs<f32>(load<f32>(samples + (i << 2))) <= limit)) return i;
  return -1;
}
