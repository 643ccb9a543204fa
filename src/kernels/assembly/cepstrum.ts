// A complex FFT of any power of two from 16 up, whose bins are in no useful order: only for work on each bin alone.
import { storeTransposed } from './lanes';
import { reserve } from './memory';

/** e^(−iπk / half) at index half + k, for each power of two below `size`. Imaginary parts follow the real ones. */
export function createRoots(size: i32): usize {
  const roots = reserve(8 * size);
  for (let half = 4; half < size; half *= 2) {
    for (let k = 0; k < half; k++) {
      store<f32>(roots + 4 * (half + k), f32(Math.cos((Math.PI * k) / half)));
      store<f32>(roots + 4 * (size + half + k), f32(-Math.sin((Math.PI * k) / half)));
    }
  }
  return roots;
}

/** In place, on `size` real parts followed by as many imaginary ones. */
export function forwardTransform(values: usize, size: i32, roots: usize): void {
  const im = <usize>size * 4;
  for (let gap = im / 2; gap >= 16; gap /= 2) pass(values, im, roots, gap, false);
  for (let at = values; at < values + im; at += 64) {
    transpose(at);
    transpose(at + im);
    fourPoints(at, at + im);
  }
}

/** Undoes `forwardTransform`, but for a factor of `size`. */
export function inverseTransform(values: usize, size: i32, roots: usize): void {
  const im = <usize>size * 4;
  for (let at = values; at < values + im; at += 64) {
    // Swapping the real and imaginary parts inverts a transform.
    fourPoints(at + im, at);
    transpose(at);
    transpose(at + im);
  }
  for (let gap: usize = 16; gap < im; gap *= 2) pass(values, im, roots, gap, true);
}

/** Replaces each value with log₂|z|², to within 0.09: a float's bits, read as an integer, are nearly its logarithm. */
export function logPowers(values: usize, size: i32): void {
  const im = <usize>size * 4;
  for (let at = values; at < values + im; at += 16) {
    const power = f32x4.add(f32x4.mul(v128.load(at), v128.load(at)), f32x4.mul(v128.load(at + im), v128.load(at + im)));
    v128.store(at, f32x4.sub(f32x4.mul(f32x4.convert_i32x4_s(power), f32x4.splat(1.0 / 8388608)), f32x4.splat(127)));
    v128.store(at + im, f32x4.splat(0));
  }
}

// @inline
function pass(values: usize, im: usize, roots: usize, gap: usize, isInverse: bool): void {
  for (let block = values; block < values + im; block += 2 * gap) {
    for (let a = block, root = roots + gap; a < block + gap; a += 16, root += 16) {
      const b = a + gap;
      const aRe = v128.load(a);
      const aIm = v128.load(a + im);
      const bRe = v128.load(b);
      const bIm = v128.load(b + im);
      const cos = v128.load(root);
      const sin = v128.load(root + im);
      const turnedRe = isInverse ? f32x4.add(f32x4.mul(bRe, cos), f32x4.mul(bIm, sin)) : bRe;
      const turnedIm = isInverse ? f32x4.sub(f32x4.mul(bIm, cos), f32x4.mul(bRe, sin)) : bIm;
      const gapRe = f32x4.sub(aRe, turnedRe);
      const gapIm = f32x4.sub(aIm, turnedIm);
      v128.store(a, f32x4.add(aRe, turnedRe));
      v128.store(a + im, f32x4.add(aIm, turnedIm));
      v128.store(b, isInverse ? gapRe : f32x4.sub(f32x4.mul(gapRe, cos), f32x4.mul(gapIm, sin)));
      v128.store(b + im, isInverse ? gapIm : f32x4.add(f32x4.mul(gapRe, sin), f32x4.mul(gapIm, cos)));
    }
  }
}

// @inline
function transpose(at: usize): void {
  storeTransposed(at, 16, v128.load(at), v128.load(at, 16), v128.load(at, 32), v128.load(at, 48));
}

/** A 4-point DFT across four vectors. */
// @inline
function fourPoints(re: usize, im: usize): void {
  const evenSumRe = f32x4.add(v128.load(re), v128.load(re, 32));
  const evenSumIm = f32x4.add(v128.load(im), v128.load(im, 32));
  const evenGapRe = f32x4.sub(v128.load(re), v128.load(re, 32));
  const evenGapIm = f32x4.sub(v128.load(im), v128.load(im, 32));
  const oddSumRe = f32x4.add(v128.load(re, 16), v128.load(re, 48));
  const oddSumIm = f32x4.add(v128.load(im, 16), v128.load(im, 48));
  const oddGapRe = f32x4.sub(v128.load(re, 16), v128.load(re, 48));
  const oddGapIm = f32x4.sub(v128.load(im, 16), v128.load(im, 48));
  v128.store(re, f32x4.add(evenSumRe, oddSumRe));
  v128.store(im, f32x4.add(evenSumIm, oddSumIm));
  v128.store(re, f32x4.add(evenGapRe, oddGapIm), 16);
  v128.store(im, f32x4.sub(evenGapIm, oddGapRe), 16);
  v128.store(re, f32x4.sub(evenSumRe, oddSumRe), 32);
  v128.store(im, f32x4.sub(evenSumIm, oddSumIm), 32);
  v128.store(re, f32x4.sub(evenGapRe, oddGapIm), 48);
  v128.store(im, f32x4.add(evenGapIm, oddGapRe), 48);
}
